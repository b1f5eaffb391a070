"""An old observation is given as old, with its date, and nothing is guessed from it."""

from guards.linking.statements import Statement
from guards.phrasing import day
from guards.reading.labels import Label
from guards.records import Decision, Money, Record, Stated
from guards.situation import Situation

# These decline, or give a lasting event, and so give no status.
_TIMELESS = (Label.UNDECIDED, Label.FILED, Label.NOT_FILED, Label.DISCLOSES, Label.NOT_PAID_OUT, Label.TERMS)


def fault(said: Statement, situation: Situation) -> str | None:
    record = said.record
    if not isinstance(record, Stated) or said.label in _TIMELESS or not situation.is_stale(record):
        return None
    if isinstance(record, Money) and record.from_billing:
        return None
    if said.label is Label.GUESS:
        return "The last observation is too old to tell what has or has not happened since."
    if Label.PAST not in said.qualifiers and not isinstance(record, Decision):
        return f"This gives an old observation as the present status. {_last_observed(record)}"
    return None if said.dated else f"An old observation must be given with its date. {_last_observed(record)}"


def _last_observed(record: Record) -> str:
    name = record.claim_number or record.number or "The record"
    return (
        f"{name} was last observed on {day(record.observed_at)}." if record.observed_at else f"{name} is out of date."
    )
