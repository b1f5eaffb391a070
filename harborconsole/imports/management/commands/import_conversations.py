from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from guards import load_model
from harborconsole.imports.archives import holds_conversations
from harborconsole.imports.conversations import import_conversations
from harborconsole.imports.management.progress import on_terminal
from harborconsole.imports.recordings import read_files
from harborconsole.imports.report import BadFileError
from harborconsole.studio.versions import live_rules


class Command(BaseCommand):
    help = "Guard and store recorded conversations. Importing twice adds nothing, and one bad file imports nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER", help="a file may be a zip")
        parser.add_argument("--preview", action="store_true", help="judge them, and store nothing")

    def handle(self, *_: Any, **options: Any) -> None:
        load_model()
        rules, files = live_rules(), [file for path in options["paths"] for file in _files(path)]
        try:
            batch = read_files(((str(file), _read(file)) for file in files), rules.rulebook.profile)
            if batch.problems:
                raise CommandError("\n".join(batch.problems), returncode=2)
            report, blocked = import_conversations(
                batch.recordings,
                accounts=batch.accounts,
                rules=rules,
                apply=not options["preview"],
                now=timezone.now(),
                progress=on_terminal(self),
            )
        except BadFileError as error:
            raise CommandError(str(error), returncode=2) from error
        for note in batch.notes:
            self.stdout.write(note)
        verb = "would be imported" if options["preview"] else "imported"
        self.stdout.write(f"{report.added} of {report.total} conversations {verb}, with {blocked} blocked replies.")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted(filter(holds_conversations, path.rglob("*")))
    if not found:
        raise CommandError(f"{path}: holds no .json or .jsonl file", returncode=2)
    return found


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}", returncode=2) from error
