from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from harborconsole.imports.kinds import SHEETS
from harborconsole.imports.management.progress import on_terminal
from harborconsole.imports.models import DateOrder
from harborconsole.imports.records import import_records
from harborconsole.imports.report import AmbiguousDatesError, BadFileError, UnmatchedColumnsError


class Command(BaseCommand):
    help = "Preview a CSV or XLSX file of records, or with --apply, import all of it or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=list(map(str, SHEETS)))
        parser.add_argument("file", type=Path)
        parser.add_argument("--apply", action="store_true")
        parser.add_argument("--dates", choices=DateOrder.values, default="", help="how to read 03/04/2026")
        parser.add_argument("--time-zone", default=settings.TIME_ZONE, help="for times that have no offset")
        matching: dict[str, Any] = {"type": _pair, "action": "append", "default": []}
        parser.add_argument("--column", **matching, metavar="HEADING=COLUMN", help="with no COLUMN, ignore it")
        parser.add_argument("--word", **matching, metavar="WORD=MEANING", help="for a state, a result or a product")

    def handle(self, *_: Any, **options: Any) -> None:
        path = options["file"]
        try:
            report = import_records(
                options["kind"],
                path.read_bytes(),
                order=options["dates"],
                columns=dict(options["column"]),
                words=dict(options["word"]),
                zone=ZoneInfo(options["time_zone"]),
                apply=options["apply"],
                by=f"the import of {path.name}",
                now=timezone.now(),
                progress=on_terminal(self),
            )
        except AmbiguousDatesError as error:
            raise CommandError(f"{error} Add --dates day-first or --dates month-first.", returncode=2) from error
        except UnmatchedColumnsError as error:
            raise CommandError(f"{path}: {error} To match one, add --column HEADING=COLUMN.", returncode=2) from error
        except (OSError, BadFileError, ZoneInfoNotFoundError) as error:
            raise CommandError(f"{path}: {getattr(error, 'strerror', error)}", returncode=2) from error
        if report.problems:
            raise CommandError("\n".join(["Nothing was imported.", *report.problems, *report.notes]), returncode=2)
        for row in report.sample:
            self.stdout.write(" | ".join(row))
        for line in (*report.replaced, *report.notes):
            self.stdout.write(line)
        outcome = "Imported." if options["apply"] else "This was a preview: add --apply to import them."
        self.stdout.write(f"{report.total:,} in the file, {report.added:,} of them new or changed. {outcome}")


def _pair(argument: str) -> tuple[str, str]:
    theirs, equals, ours = argument.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"{argument!r} has no = in it")
    return theirs, ours
