from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.core.management import BaseCommand, CommandError, CommandParser

from harborconsole.operations.backups import BackupError, restore


class Command(BaseCommand):
    help = "Restore a backup into an empty database and its file store."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("archive", type=Path)

    def handle(self, *_: Any, **options: Any) -> None:
        try:
            files = restore(options["archive"])
        except (BackupError, BadZipFile, OSError) as error:
            raise CommandError(str(error)) from error
        self.stdout.write(
            f"Restored the database and {files:,} files. If the backup is from an earlier release, run `migrate` now."
        )
