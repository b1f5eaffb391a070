"""What the commands about people share."""

import os
from getpass import getpass

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import CommandError

from harborconsole.staff.models import User
from harborconsole.staff.people import person_named

COMMAND_LINE = "the command line"


def existing_person(name: str) -> User:
    if (person := person_named(name)) is None:
        raise CommandError(f"Nobody is named {name}.")
    return person


def new_password(person: User) -> str:
    password = os.environ.get("HARBOR_PASSWORD") or _asked_twice()
    try:
        validate_password(password, person)
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    return password


def _asked_twice() -> str:
    if (password := getpass()) != getpass("Password, again: "):
        raise CommandError("The two passwords differ.")
    return password
