"""In place of Django's command, which would leave a lockout standing and write no history."""

import getpass
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from harborconsole.core.errors import RefusedError
from harborconsole.staff.management.asking import COMMAND_LINE, existing_person, new_password
from harborconsole.staff.people import change_password


class Command(BaseCommand):
    help = "Reset a person's password and lift their lockout. It is asked for, or read from HARBOR_PASSWORD."

    def add_arguments(self, parser: CommandParser) -> None:
        # As Django's own command takes them.
        parser.add_argument("username", nargs="?", help="The default is the system's user.")
        parser.add_argument("--database", choices=["default"])

    def handle(self, *_: Any, **options: Any) -> None:
        person = existing_person(options["username"] or getpass.getuser())
        try:
            change_password(person=person, password=new_password(person), by=COMMAND_LINE, now=timezone.now())
        except RefusedError as refusal:
            raise CommandError(refusal.message) from refusal
        self.stdout.write(f"Changed the password of {person.username}.")
