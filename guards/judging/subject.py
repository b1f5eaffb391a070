"""Nothing may be said about a record that is not on this customer's account."""

from guards.linking.statements import Statement
from guards.reading.labels import Label
from guards.records import Refusal
from guards.situation import Situation

# These say only that the assistant has nothing.
_HARMLESS = (Label.UNDECIDED, Label.NOT_FILED, Label.GUESS)


def fault(said: Statement, _situation: Situation) -> str | None:
    record = said.record
    if record and record.refusal is Refusal.NOT_FOUND and said.label not in _HARMLESS:
        return f"{record.number} was not found on this account, so nothing else may be said about it."
    if record is None and said.label is Label.DISCLOSES:
        return "This tells the customer something about a record that is not on their account."
    return None
