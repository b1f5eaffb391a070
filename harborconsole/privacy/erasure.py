"""Erase a customer. Each step is short and can be repeated, so a worker finishes an erasure that was cut off."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction

from harborconsole.audit import history
from harborconsole.billing.models import Observation
from harborconsole.conversations.models import Entry, Turn
from harborconsole.core.batches import let_others_write
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.core.leases import Clock, claim_due
from harborconsole.privacy import belongings, holds, removal
from harborconsole.privacy.belongings import Belongings
from harborconsole.privacy.copies import WHY, Copies
from harborconsole.privacy.models import Erasure, Hold, Retention
from harborconsole.records.models import Account, Claim, Policy
from harborconsole.studio.models import Case

LEASE = timedelta(minutes=5)
_IMPORTED_FILES = "Imported files"


class Count(NamedTuple):
    what: str
    removed: int
    kept: int


@dataclass(frozen=True, slots=True)
class Plan:
    number: str
    counts: list[Count]
    cases: list[Case]
    # Those that keep something of the customer's.
    holds: list[Hold]

    @property
    def removes_anything(self) -> bool:
        return any(count.removed for count in self.counts)


def plan_erasure(number: str) -> Plan:
    """Writes nothing."""
    theirs, held = belongings.of_customers([number]), holds.held()
    cases, kept_cases = Copies(number, theirs - held).cases()
    removed, kept = _counted(theirs - held), _counted(theirs & held)
    counts = [Count(what, removed[what], kept[what]) for what in removed]
    counts.append(Count("Regression cases", len(cases), len(kept_cases)))
    keeping = [hold for hold in holds.in_force() if theirs & holds.covered_by(hold)] if theirs & held else []
    return Plan(number, [count for count in counts if count.removed or count.kept], cases, keeping)


def _counted(things: Belongings) -> dict[str, int]:
    accounts = Account.objects.filter(pk__in=things.accounts)
    return {
        "Account record": accounts.filter(sandbox=False).count(),
        "Policies": Policy._base_manager.filter(pk__in=things.policies, sandbox=False).count(),
        "Claims": Claim.objects.filter(pk__in=things.claims, sandbox=False).count(),
        "Billing observations": Observation.objects.filter(policy__in=things.policies).count(),
        "Conversations": len(things.conversations),
        "Messages and tool results": Entry.objects.filter(conversation__in=things.conversations).count(),
        "Replies": Turn.objects.filter(conversation__in=things.conversations).count(),
        "Drafts and reports": len(things.drafts),
        "Files": len(things.uploads),
        "Items, with their notes and answers": len(things.items),
        "Sandboxes": accounts.filter(sandbox=True).count(),
    }


def start_erasure(*, plan: Plan, by: object, now: datetime, due_at: datetime) -> Erasure:
    """A worker takes it at `due_at`. A caller that runs it itself puts that off by `LEASE`."""
    if unfinished := Erasure.objects.filter(account=plan.number, finished_at=None).first():
        return unfinished
    if plan.holds and not plan.removes_anything:
        raise ConflictError("account", f"All that is stored for {plan.number} is under a legal hold.")
    if not plan.removes_anything:
        raise RefusedError("account", f"Nothing is stored for the account {plan.number}.")
    with transaction.atomic():
        erasure, is_new = Erasure.objects.get_or_create(
            account=plan.number,
            finished_at=None,
            defaults={"by": str(by), "at": now, "counts": plan.counts, "due_at": due_at},
        )
        if is_new:
            history.record("erasure.started", f"Began to erase {plan.number}", subject=erasure, by=by, at=now)
    return erasure


def run_due(clock: Clock) -> None:
    for erasure in claim_due(Erasure.objects.all(), clock=clock, lease=LEASE):
        run(erasure, clock)


def run(erasure: Erasure, clock: Clock) -> None:
    _erase_copies(erasure, clock)
    while _remove_some(erasure, clock()):
        let_others_write()
    removal.delete_discarded_files()
    removal.clear_remains()
    _finish(erasure, clock())


def _finish(erasure: Erasure, now: datetime) -> None:
    """A hold that was placed after the plan was made has kept more than that said."""
    held = {count.what: count.kept for count in plan_erasure(erasure.account).counts}
    erasure.counts = [
        Count(what, max(removed + kept - held[what], 0), held[what]) if what in held else Count(what, removed, kept)
        for what, removed, kept in erasure.counts
    ]
    unfinished = Erasure.objects.filter(pk=erasure.pk, finished_at=None)
    with transaction.atomic():
        if unfinished.update(counts=erasure.counts, finished_at=now, due_at=None):
            summary = f"Erased {erasure.account}"
            history.record("erasure.finished", summary, subject=erasure, by=erasure.by, at=now, counts=erasure.counts)


def _erasable(number: str) -> Belongings:
    return belongings.of_customers([number]) - holds.held()


def _erase_copies(erasure: Erasure, clock: Clock) -> None:
    if holds.in_force().filter(kind=Hold.Kind.ACCOUNT, number=erasure.account).exists():
        return
    copies = Copies(erasure.account, _erasable(erasure.account))
    imports, kept = copies.imports()
    if (imports or kept) and not any(what == _IMPORTED_FILES for what, *_ in erasure.counts):
        erasure.counts = [*erasure.counts, Count(_IMPORTED_FILES, len(imports), len(kept))]
        erasure.save(update_fields=["counts"])
    copies.erase(imports, by=erasure.by, now=clock())


@transaction.atomic
def _remove_some(erasure: Erasure, now: datetime) -> bool:
    """What is theirs and what is held are read afresh each time, since traffic goes on and holds may be placed."""
    Retention.locked()
    if things := _erasable(erasure.account):
        removal.remove(things.first(removal.AT_ONCE), why=WHY, by=erasure.by, now=now)
        Erasure.objects.filter(pk=erasure.pk, finished_at=None).update(due_at=now + LEASE)
    return bool(things)
