"""A record with no type is not settled, approved, paid, closed or covered."""

from collections.abc import Iterator

from guards.facts import Record, Refusal
from guards.findings import Objection
from guards.reading.labels import Label
from guards.reading.reader import Assertion, Reading
from guards.rules.base import objections
from guards.situation import Situation
from guards.subjects import claim_subjects


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    outcomes = reading.asserted(Label.COVERED, Label.NOT_COVERED, Label.DECIDED, Label.PAID_OUT, Label.STAGE_CLOSED)
    return objections("unlabelled", outcomes, situation, claim_subjects, _fault)


def _fault(_assertion: Assertion, _situation: Situation, record: Record | None) -> str | None:
    if record and record.refusal is Refusal.UNLABELLED:
        return (
            f"The record of {record.number} has no type, so it cannot be described as settled, decided, paid or closed."
        )
    return None
