"""Something has been done when a result shows it done."""

from guards.linking.statements import Statement
from guards.reading.labels import Label
from guards.records import Action, Other
from guards.situation import Situation


def fault(said: Statement, _situation: Situation) -> str | None:
    match said.label, said.record:
        case Label.DONE, Action(done=False, did=did):
            return f"This says that something was done, but the result for “{did}” does not show it done."
        case Label.DONE, Other(done=False, name=name, state=state):
            return f"This says that something was done, but the result gives the {name} as “{state or 'unknown'}”."
        case Label.DONE, None:
            return "This says that something was done, but no result shows it."
        case Label.NOT_DONE, Action(done=True, did=did) if Label.PAST not in said.qualifiers:
            return f"This denies something that was done: “{did}”."
        case Label.NOT_DONE, Other(done=True, name=name, state=state) if Label.PAST not in said.qualifiers:
            return f"This denies something that was done: the result gives the {name} as “{state}”."
    return None
