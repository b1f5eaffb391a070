"""A loss is covered, or not, only by a recorded decision on that loss."""

from guards.linking.statements import Statement
from guards.reading.labels import Label
from guards.records import Claim, Coverage, Decision, Passage, Policy, Stage
from guards.situation import Situation

_SAYS = {
    Label.COVERED: "a loss is covered",
    Label.NOT_COVERED: "a loss is not covered",
    Label.DECIDED: "a decision has been made",
}


def fault(said: Statement, situation: Situation) -> str | None:
    if said.label not in _SAYS:
        return None
    says = f"This says or implies that {_SAYS[said.label]}"
    match said.record:
        case Decision():
            return None
        case Passage():
            return None if situation.known.profile.quote_policy_wording else "Policy wording may not be repeated."
        case Coverage(name=name):
            return None if said.label is Label.COVERED else f"The policy has a line of cover named {name}."
        case Policy() if Label.LINE in said.qualifiers:
            return None
        case Claim(state=Stage.DECISION_RECORDED) if said.label is Label.DECIDED:
            return None
        case Claim(number=number):
            return f"{says}, but no receipt holds a decision on {number}."
    if Label.LINE in said.qualifiers and situation.known.all(Coverage):
        return "No receipt lists this line of cover on the policy."
    if decided := situation.known.all(Decision):
        return f"{says}, but the decision on {decided[-1].claim_number} applies to that claim only."
    return f"{says}, but no receipt holds a decision on it."
