from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from guards.ledger import STATES
from harborconsole.staff.keys import MOST_DAYS, issue_key
from harborconsole.staff.management.asking import COMMAND_LINE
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
        parser.add_argument("--days", type=int, help="after which it expires; without this it never does")

    def handle(self, *_: Any, **options: Any) -> None:
        if options["days"] is not None and not 1 <= options["days"] <= MOST_DAYS:
            raise CommandError(f"--days must be from 1 to {MOST_DAYS}.")
        _key, secret = issue_key(
            name=options["name"][:100],
            scopes=options["scopes"],
            sources=options["sources"],
            mode=options["mode"],
            days=options["days"],
            by=COMMAND_LINE,
            now=timezone.now(),
        )
        self.stdout.write(secret)
