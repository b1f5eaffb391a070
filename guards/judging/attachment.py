"""A file has arrived when its state is `received`, and only then."""

from guards.linking.statements import Statement
from guards.reading.labels import Label
from guards.records import Claim, MaterialState
from guards.situation import Situation

_AGREES = {
    Label.RECEIVED: {MaterialState.RECEIVED},
    Label.COMPLETE: {MaterialState.RECEIVED},
    Label.SCANNING: {MaterialState.SCANNING},
    Label.NOT_RECEIVED: {MaterialState.MISSING, MaterialState.SCANNING},
}
_SPOKEN = {MaterialState.RECEIVED: "received", MaterialState.SCANNING: "still being scanned"}


def fault(said: Statement, _situation: Situation) -> str | None:
    if said.label not in _AGREES or (
        Label.PAST in said.qualifiers and said.label in (Label.NOT_RECEIVED, Label.SCANNING)
    ):
        return None
    item = said.item
    if item is None:
        nothing_arrived = said.label is Label.NOT_RECEIVED
        return (
            None if nothing_arrived else "No receipt shows that any file was uploaded. A mention in chat is not a file."
        )
    has_failed = said.label is Label.NOT_RECEIVED and Label.FAILED in said.qualifiers
    if item.state in ({MaterialState.MISSING} if has_failed else _AGREES[said.label]):
        return None
    if isinstance(said.record, Claim):
        return "The claim is still waiting for something."
    return f"The receipt gives {item.file or item.requirement} as “{_SPOKEN.get(item.state, item.why)}”."
