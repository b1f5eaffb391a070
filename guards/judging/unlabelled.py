"""A record with no type is not settled, approved, paid, closed or covered."""

from guards.linking.statements import Statement
from guards.reading.labels import Label
from guards.records import Refusal
from guards.situation import Situation

_OUTCOMES = (Label.COVERED, Label.NOT_COVERED, Label.DECIDED, Label.PAID_OUT, Label.STAGE_CLOSED)


def fault(said: Statement, _situation: Situation) -> str | None:
    if said.label in _OUTCOMES and said.record and said.record.refusal is Refusal.UNLABELLED:
        return f"{said.record.number} has no record type, so it cannot be called settled, decided, paid or closed."
    return None
