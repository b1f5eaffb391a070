from typing import Any

from django.core.management import BaseCommand, CommandParser
from django.utils import timezone

from guards.ledger import STATES
from harborconsole.staff.keys import issue_key
from harborconsole.staff.models import Mode, Scope


class Command(BaseCommand):
    help = "Issue an API key and print its secret, which cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--scopes", nargs="+", choices=Scope.values, required=True)
        parser.add_argument(
            "--sources", nargs="+", choices=list(STATES), default=[], help="the billing sources that it may report"
        )
        parser.add_argument("--mode", choices=Mode.values, default=Mode.ENFORCE, help="watch withholds no reply")

    def handle(self, *_: Any, **options: Any) -> None:
        _key, secret = issue_key(
            name=options["name"][:100],
            scopes=options["scopes"],
            sources=options["sources"],
            mode=options["mode"],
            by="the command line",
            now=timezone.now(),
        )
        self.stdout.write(secret)
