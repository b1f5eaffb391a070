from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from harborconsole.audit.seals import seal_new
from harborconsole.audit.verifying import verify


class Command(BaseCommand):
    help = "Seal the history's new entries, and check that no sealed one was changed or removed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--seal", default="", help="One that an earlier run printed, or that the worker logged.")

    def handle(self, *_: Any, **options: Any) -> None:
        seal_new()
        found = verify(earlier_seal=options["seal"])
        if found.faults:
            raise CommandError("\n".join(["The history has been tampered with.", *found.faults]))
        self.stdout.write(f"The history is whole: {found.entries:,} entries, {found.reworded:,} with words removed.")
        if found.last_seal:
            self.stdout.write(f"Keep its last seal outside this system, for the next --seal: {found.last_seal}")
