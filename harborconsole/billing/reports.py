"""Read the ledger."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from guards import ledger
from guards.receipts import BillingReceipt
from harborconsole.billing.models import Conflict, Line, revision_of
from harborconsole.desk.models import DeskSettings
from harborconsole.records.models import Policy


def has_policy_conflict(policy: Policy) -> bool:
    return Conflict.objects.filter(policy=policy.original_id or policy.pk, source="policy", is_open=True).exists()


def to_ledger(lines: list[Line], conflicts: list[Conflict]) -> ledger.Ledger:
    by_revision = {conflict.revision_key: conflict for conflict in conflicts}
    selected = {
        (line.source, line.subject): ledger.selection(
            line.source, line.subject, line.revision, revision_of(line.seen, by_revision.get(line.revision_key))
        )
        for line in lines
    }
    return ledger.Ledger(selected, frozenset(conflict.revision_key[1:] for conflict in conflicts if conflict.is_open))


def stored_ledger(policy: Policy, subjects: Mapping[str, str | None]) -> ledger.Ledger:
    """For each source, the subject asked for, or else the one observed last."""
    policy_id, lines = policy.original_id or policy.pk, list[Line]()
    for source in ledger.STATES:
        of_source = Line.objects.filter(policy=policy_id, source=source).order_by("-observed_at", "-subject")
        lines += (of_source.filter(subject=subject) if (subject := subjects.get(source)) else of_source)[:1]
    return to_ledger(lines, list(Conflict.objects.filter(policy=policy_id)))


def report_on(
    policy: Policy, book: ledger.Ledger, *, desk: DeskSettings, now: datetime, contract: str | None = None
) -> dict[str, Any]:
    windows = {source: desk.windows[f"billing_{source}"] for source in ledger.STATES}
    report = ledger.report(book, contract=contract or desk.report_contract, windows=windows, now=now)
    return BillingReceipt(policy_number=policy.number, **report).written()


def billing_report(
    policy: Policy,
    *,
    desk: DeskSettings,
    now: datetime,
    contract: str | None = None,
    subjects: Mapping[str, str | None] | None = None,
) -> dict[str, Any]:
    return report_on(policy, stored_ledger(policy, subjects or {}), desk=desk, now=now, contract=contract)
