import os
from getpass import getpass
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from harborconsole.staff.models import Role, User
from harborconsole.staff.people import save_person


def _asked_twice() -> str:
    if (password := getpass()) != getpass("Password, again: "):
        raise CommandError("The two passwords differ.")
    return password


class Command(BaseCommand):
    help = "Add a person who can sign in. The password is asked for, or read from HARBOR_PASSWORD."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--role", choices=Role.values, required=True)

    def handle(self, *_: Any, **options: Any) -> None:
        person = User(username=options["username"], role=options["role"])
        password = os.environ.get("HARBOR_PASSWORD") or _asked_twice()
        try:
            person.full_clean(exclude=["password"])
            validate_password(password, person)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        save_person(person=person, password=password, by="the command line", now=timezone.now())
        self.stdout.write(f"Added {person.username}.")
