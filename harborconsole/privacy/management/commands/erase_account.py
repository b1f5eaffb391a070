from collections.abc import Iterable, Sequence
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from django.utils import timezone

from harborconsole.core.errors import FileStoreError, RefusedError
from harborconsole.privacy import erasure, holds
from harborconsole.privacy.models import Erasure


class Command(BaseCommand):
    help = "Say what erasing a customer's data would remove. With --apply, remove it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", type=lambda typed: typed.strip().upper(), help="The customer's account number.")
        parser.add_argument("--apply", action="store_true", help="Remove it. This cannot be undone.")

    def handle(self, *_: Any, **options: Any) -> None:
        plan = erasure.plan_erasure(options["number"])
        last = Erasure.objects.filter(account=plan.number).order_by("pk").last()
        if not plan.counts and last and last.finished_at:
            self.stdout.write(f"{plan.number} was erased on {last.finished_at:%Y-%m-%d}, and nothing has come since.")
        elif not plan.counts and not last:
            raise CommandError(f"Nothing is stored for the account {plan.number}.")
        elif options["apply"]:
            self._apply(plan)
        else:
            self._describe(plan, f"Erasing {plan.number} would remove:", plan.counts)
            self.stdout.write("Imported files that name this customer would be deleted too, unless they are held.")
            self.stdout.write("Nothing was changed. To erase, run this again with --apply.")

    def _apply(self, plan: erasure.Plan) -> None:
        now = timezone.now()
        try:
            started = erasure.start_erasure(plan=plan, by="The command line", now=now, due_at=now + erasure.LEASE)
        except RefusedError as refusal:
            raise CommandError(refusal.message) from refusal
        try:
            erasure.run(started, timezone.now)
        except (DatabaseError, FileStoreError, holds.PlacedMeanwhileError) as error:
            cause = "The file store failed" if isinstance(error, FileStoreError) else str(error)
            raise CommandError(f"{cause}. The worker will finish the erasure, or run this again.") from error
        self._describe(plan, f"Erased {plan.number}:", started.counts)

    def _describe(self, plan: erasure.Plan, heading: str, counts: Iterable[Sequence[Any]]) -> None:
        self.stdout.write(heading)
        for what, removed, kept in counts:
            self.stdout.write(f"  {what}: {removed:,}" + (f", and a hold keeps {kept:,}" if kept else ""))
        for hold in plan.holds:
            self.stdout.write(f"There is a legal {hold}: {hold.reason}")
