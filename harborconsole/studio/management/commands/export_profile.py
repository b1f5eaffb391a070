from typing import Any

from django.core.management import BaseCommand

from harborconsole.studio.versions import live_version


class Command(BaseCommand):
    help = "Print the live profile, as TOML."

    def handle(self, *_: Any, **__: Any) -> None:
        self.stdout.write(live_version().profile, ending="")
