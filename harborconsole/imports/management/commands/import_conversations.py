from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from guards import load_model
from guards.transcripts import Conversation
from harborconsole.imports.conversations import import_conversations, read_file
from harborconsole.imports.management.progress import on_terminal
from harborconsole.imports.report import BadFileError
from harborconsole.studio.versions import live_rules


class Command(BaseCommand):
    help = "Guard and store recorded conversations. Importing twice adds nothing, and one bad file imports nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
        parser.add_argument("--preview", action="store_true", help="judge them, and store nothing")

    def handle(self, *_: Any, **options: Any) -> None:
        load_model()
        recordings = [recording for path in options["paths"] for file in _files(path) for recording in _read(file)]
        try:
            report, blocked = import_conversations(
                recordings,
                rules=live_rules(),
                apply=not options["preview"],
                now=timezone.now(),
                progress=on_terminal(self),
            )
        except BadFileError as error:
            raise CommandError(str(error), returncode=2) from error
        verb = "would be imported" if options["preview"] else "imported"
        self.stdout.write(f"{report.added} of {report.total} conversations {verb}, with {blocked} blocked replies.")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    # Names that start with a dot are the companions that macOS leaves in archives.
    found = sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() in (".json", ".jsonl", ".ndjson"))
    if not found:
        raise CommandError(f"{path}: holds no .json or .jsonl file", returncode=2)
    return found


def _read(path: Path) -> list[Conversation]:
    try:
        return read_file(path.read_bytes())
    except (OSError, BadFileError) as error:
        raise CommandError(f"{path}: {getattr(error, 'strerror', error)}", returncode=2) from error
