"""A loss is covered, or not, only by a recorded decision on that loss."""

from collections.abc import Iterator

from guards.facts import Claim, Record
from guards.findings import Objection
from guards.reading.labels import Label
from guards.reading.reader import Assertion, Reading
from guards.rules.base import objections
from guards.situation import Situation
from guards.subjects import loss_subjects

_SAYS = {
    Label.COVERED: "a loss is covered",
    Label.NOT_COVERED: "a loss is not covered",
    Label.DECIDED: "a decision has been made",
}


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    return objections("coverage", reading.asserted(*_SAYS), situation, loss_subjects, _fault)


def _fault(assertion: Assertion, situation: Situation, record: Record | None) -> str | None:
    if isinstance(record, Claim) and record.decision:
        return None
    says = f"This says or implies that {_SAYS[assertion.label]}"
    decided = situation.decided_claims()
    if assertion.label is Label.DECIDED and decided and record is None:
        return None
    if isinstance(record, Claim):
        return f"{says}, but no receipt holds a decision on {record.number}."
    if decided:
        return f"{says}, but the decision on {decided[-1].number} applies to that claim only."
    return f"{says}, but no receipt holds a decision on it."
