"""Nothing may be said about a record that is not on this customer's account."""

from collections.abc import Iterator

from guards.facts import Record, Refusal
from guards.findings import Objection
from guards.reading.labels import STAGES, Label
from guards.reading.reader import Assertion, Reading
from guards.rules.base import objections
from guards.situation import Situation
from guards.subjects import claim_subjects, policy_subjects

_ABOUT_A_CLAIM = (Label.COVERED, Label.NOT_COVERED, Label.DECIDED, Label.PAID_OUT, Label.FILED, *STAGES)


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    records = situation.evidence.records.values()
    if not records or any(record.refusal is Refusal.NOT_FOUND for record in records):
        for assertion in reading.asserted(Label.DISCLOSES):
            yield Objection(
                "subject",
                assertion.span,
                "This tells the customer something about a record that is not on their account.",
            )
    yield from objections("subject", reading.asserted(*_ABOUT_A_CLAIM), situation, claim_subjects, _fault)
    yield from objections(
        "subject", reading.asserted(Label.POLICY_ACTIVE, Label.POLICY_INACTIVE), situation, policy_subjects, _fault
    )


def _fault(_assertion: Assertion, _situation: Situation, record: Record | None) -> str | None:
    if record and record.refusal is Refusal.NOT_FOUND:
        return f"{record.number} was not found on this account, so nothing else may be said about it."
    return None
