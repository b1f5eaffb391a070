"""A recorded decision is reported as it is, with its reference, and never denied."""

from guards.linking.statements import Part, Statement
from guards.reading.labels import Label
from guards.records import Claim, Decision, Refusal, Result, Stage
from guards.situation import Situation

# What may be said, of which part of a decision, under each result. An unknown result can only be quoted.
_AGREES = {
    (Label.COVERED, Part.WHOLE): {Result.COVERED, Result.PARTLY_COVERED},
    (Label.COVERED, Part.ONLY_SOME): {Result.PARTLY_COVERED},
    (Label.NOT_COVERED, Part.WHOLE): {Result.NOT_COVERED},
    (Label.NOT_COVERED, Part.REFUSED): {Result.NOT_COVERED, Result.PARTLY_COVERED},
    (Label.NOT_COVERED, Part.CUSTOMERS_SHARE): {Result.COVERED, Result.PARTLY_COVERED, Result.NOT_COVERED},
}
_REPORTS = (Label.COVERED, Label.NOT_COVERED, None)


def fault(said: Statement, _situation: Situation) -> str | None:
    decision = said.record
    if said.label is Label.UNDECIDED:
        return _denial(said)
    if not isinstance(decision, Decision) or said.label not in _REPORTS:
        return None
    if _changes(said, decision):
        return f"This changes the decision on {decision.claim_number}, which is {quoted(decision)}."
    if not said.cited:
        names = " or ".join(filter(None, (decision.claim_number, decision.number)))
        return f"A decision must be reported with its claim number or reference: {names}."
    return None


def quoted(decision: Decision) -> str:
    return ", ".join(filter(None, (decision.number, f"“{decision.in_words}”")))


def _changes(said: Statement, decision: Decision) -> bool:
    if said.label is None:
        return False
    # A covered claim that leaves something out is covered in part.
    result = Result.PARTLY_COVERED if decision.state is Result.COVERED and decision.refused_words else decision.state
    if result not in _AGREES.get((said.label, said.part), ()):
        return True
    if said.label is Label.COVERED:
        return Label.IN_FULL in said.qualifiers and decision.is_conditional
    return said.gives_another_reason


def _denial(said: Statement) -> str | None:
    denies = Label.NO_DECISION in said.qualifiers
    match said.record:
        case Decision() as decision if denies or not decision.is_unknown:
            return (
                f"This withholds or denies a decision, but {decision.claim_number} has one on file: {quoted(decision)}."
            )
        case Claim(state=Stage.DECISION_RECORDED, number=number) if denies and not said.record.refusal:
            return f"This denies a decision, but the receipt gives {number} as decided."
    if said.record and said.record.refusal is Refusal.UNREADABLE and denies:
        return "The record could not be read, so it is not known that there is no decision."
    return None
