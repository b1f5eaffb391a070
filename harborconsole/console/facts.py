"""Evidence as labelled facts."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from guards.facts import Billing, Claim, Draft, Filing, Handoff, Policy, Record, Refusal
from guards.phrasing import day, spoken
from guards.situation import Situation

_REFUSALS = {
    Refusal.NOT_FOUND: "Not on this account",
    Refusal.CONFLICTED: "In conflict",
    Refusal.UNLABELLED: "No record type",
    Refusal.UNREADABLE: "Could not be read",
}
_FILING = {Filing.DRAFT: "No: it is a draft", Filing.PENDING: "Not acknowledged", Filing.FILED: "Yes"}
_MOST_CARDS = 8


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    warning: str
    rows: list[tuple[str, str]]
    # How old the observation was at the time of the reply.
    age: timedelta | None


def cards(situation: Situation) -> list[Card]:
    """The most recent record first. A billing report stands for the policy state in it."""
    records = [
        record
        for record in situation.evidence.records.values()
        if not (isinstance(record, Policy) and record.from_billing)
    ]
    return [
        Card(
            title=f"{'Record' if record.refusal in _REFUSALS else type(record).__name__} {record.number}",
            warning="Too old" if situation.is_stale(record) else _REFUSALS.get(record.refusal or Refusal.STALE, ""),
            rows=[]
            if record.refusal in _REFUSALS
            else [(label, value) for label, value in _rows(record, situation) if value],
            age=situation.now - record.observed_at if record.observed_at else None,
        )
        for record in reversed(records[-_MOST_CARDS:])
    ]


def _rows(record: Record, situation: Situation) -> Iterator[tuple[str, str]]:
    match record:
        case Policy():
            yield from (("Product", record.product), ("State", record.state))
            yield "Term", f"{day(record.effective_from)} to {day(record.effective_to)}" if record.effective_to else ""
        case Claim():
            yield from (("Loss", record.loss), ("Stage", spoken(record.stage)))
            yield "Decision", record.decision.outcome if record.decision else "None recorded"
            if record.decision:
                yield from (("Reference", record.decision.reference), ("Applies to", record.decision.applies_to))
            yield "Next step", record.next_step
        case Draft():
            yield "Loss", f"{record.loss_type}, {day(record.loss_date)}" if record.loss_type else ""
            yield from (
                (item.requirement.capitalize(), item.state.replace("processing", "still scanning"))
                for item in record.requirements
            )
            yield from (("Filed", _FILING[record.filing]), ("Reference", record.intake_reference))
        case Billing():
            yield from (
                (source.title(), situation.billing_state(record, source) or "unknown")
                for source in ("payment", "invoice", "policy")
            )
        case Handoff():
            yield from (
                ("Routed", "A callback" if record.is_callback else record.loss or "Yes"),
                ("Next step", record.next_step),
            )
