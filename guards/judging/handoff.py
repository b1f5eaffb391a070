"""A request has been passed on when a result shows that very request routed."""

from guards.linking.statements import Statement
from guards.reading.labels import Label
from guards.records import Handoff
from guards.situation import Situation


def fault(said: Statement, situation: Situation) -> str | None:
    match said.label, said.record:
        case Label.HANDED_OFF, Handoff(is_callback=False, number=number) if Label.CALLBACK in said.qualifiers:
            return f"{number or 'A request'} was routed, but no receipt arranges a callback."
        case Label.HANDED_OFF, None if situation.known.all(Handoff):
            return "Another request was routed, but no receipt says that this one was."
        case Label.HANDED_OFF, None:
            return "No receipt says that anything was passed on, or that anyone will get in touch."
        case Label.NOT_HANDED_OFF, Handoff(number=number) if Label.PAST not in said.qualifiers:
            return f"This denies a handoff that was made: {number or 'its receipt has no reference'}."
    return None
