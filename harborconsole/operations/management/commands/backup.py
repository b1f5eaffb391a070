from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from harborconsole.operations.backups import BackupError, back_up


class Command(BaseCommand):
    help = "Write the database and the files to one zip archive. The console may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("archive", type=Path)

    def handle(self, *_: Any, **options: Any) -> None:
        try:
            backup = back_up(options["archive"])
        except (BackupError, OSError) as error:
            raise CommandError(str(error)) from error
        self.stdout.write(f"Wrote the database and {backup.files:,} files to {options['archive']}.")
        if backup.vanished:
            self.stdout.write(f"It lacks {backup.vanished:,} more, which were erased or expired while it ran.")
