"""The rest of the status and decision rules: a value belongs to its record and its role."""

from guards.findings import Objection
from guards.judging.decision import quoted
from guards.linking.statements import Figure
from guards.records import Decision

_NOUNS = {
    "Reference": "number",
    "Address": "address",
    "Amount": "amount",
    "Day": "date",
    "Clock": "time",
    "Period": "period",
    "DraftVersion": "version",
    "Person": "name",
}


def objection(figure: Figure) -> Objection | None:
    if figure.is_held:
        return None
    noun, record = _NOUNS[type(figure.value).__name__], figure.record
    if isinstance(record, Decision):
        return Objection("decision", figure.span, f"The decision has no such {figure.role}: it is {quoted(record)}.")
    if record:
        why = f"The receipt gives another {figure.role}."
    elif figure.is_misplaced:
        why = f"No receipt holds this {noun} for what it is said of."
    else:
        why = f"No receipt holds this {noun}."
    return Objection("status", figure.span, why)
