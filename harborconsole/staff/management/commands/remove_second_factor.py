from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from harborconsole.staff.management.asking import COMMAND_LINE, existing_person
from harborconsole.staff.second_factor import has_second_factor, remove_second_factor


class Command(BaseCommand):
    help = "Remove the second factor of a person who has lost both their device and their recovery codes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *_: Any, **options: Any) -> None:
        person = existing_person(options["username"])
        if not has_second_factor(person):
            raise CommandError(f"{person.username} has no second factor.")
        remove_second_factor(person=person, by=COMMAND_LINE, now=timezone.now())
        self.stdout.write(f"Removed the second factor of {person.username}.")
