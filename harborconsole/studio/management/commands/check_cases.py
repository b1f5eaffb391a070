import sys
from typing import Any

from django.core.management import BaseCommand

from harborconsole.studio.cases import run_cases
from harborconsole.studio.models import Case
from harborconsole.studio.versions import live_rules


class Command(BaseCommand):
    help = "Run the designers' regression cases against the live contracts."

    def handle(self, *_: Any, **_options: Any) -> None:
        passed, failures = run_cases(Case.objects.iterator(), live_rules().rulebook)
        for failure in failures:
            self.stdout.write(f"FAILED {failure['name']}: {failure['why']}\n    {failure['reply']!r}")
        self.stdout.write(f"{passed} passed, {len(failures)} failed")
        if failures:
            sys.exit(1)
