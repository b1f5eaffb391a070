from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from harborconsole.core.errors import RefusedError
from harborconsole.staff.management.asking import COMMAND_LINE, new_password
from harborconsole.staff.models import Role, User
from harborconsole.staff.people import save_person


class Command(BaseCommand):
    help = "Add a person who can sign in. The password is asked for, or read from HARBOR_PASSWORD."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--role", choices=Role.values, required=True)

    def handle(self, *_: Any, **options: Any) -> None:
        person = User(username=options["username"], role=options["role"])
        try:
            person.full_clean(exclude=["password"], validate_constraints=False)
            save_person(person=person, password=new_password(person), by=COMMAND_LINE, now=timezone.now())
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except RefusedError as refusal:
            raise CommandError(refusal.message) from refusal
        self.stdout.write(f"Added {person.username}.")
