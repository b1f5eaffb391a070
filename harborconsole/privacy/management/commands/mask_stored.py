from typing import Any

from django.core.management import BaseCommand, CommandParser
from django.utils import timezone

from harborconsole.privacy.stored_secrets import mask_stored
from harborconsole.studio.versions import live_rules


class Command(BaseCommand):
    help = "Count the stored rows that hold a card, identity or bank account number. With --apply, mask them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--apply", action="store_true", help="Mask them. This cannot be undone.")

    def handle(self, *_: Any, **options: Any) -> None:
        changed = mask_stored(rules=live_rules(), apply=options["apply"], by="The command line", now=timezone.now())
        for kind, count in sorted(changed.items()):
            self.stdout.write(f"  {kind}: {count:,}")
        if not changed:
            self.stdout.write("No stored row holds such a number.")
        elif options["apply"]:
            self.stdout.write("These are now masked. Earlier backups still hold the numbers.")
        else:
            self.stdout.write("Nothing was changed. To mask these, run this again with --apply.")
