"""A claim is filed when intake has acknowledged it, and not before."""

from guards.linking.statements import Statement
from guards.reading.labels import Label
from guards.records import Claim, Draft, Filing, Stage
from guards.situation import Situation

_NOT_YET = {Filing.DRAFT: "is only a draft", Filing.PENDING: "was submitted, but no acknowledgement has come"}


def fault(said: Statement, _situation: Situation) -> str | None:
    if said.label is Label.FILED:
        return _unfiled(said)
    return _filed(said) if said.label is Label.NOT_FILED and Label.PAST not in said.qualifiers else None


def _unfiled(said: Statement) -> str | None:
    says = "This says or implies that the claim is filed."
    match said.record:
        case Draft(filing=Filing.FILED):
            return None
        case Draft(number=number, filing=filing):
            return f"{says} {number} {_NOT_YET[filing]}."
        case Claim(state=Stage.DRAFT, number=number):
            return f"{says} {number} {_NOT_YET[Filing.DRAFT]}."
        case Claim() as claim if (
            claim.is_unknown and claim.state_word and not (claim.lists_decisions or claim.reported_date)
        ):
            return f"{says} The receipt gives {claim.number} only as “{claim.state_word}”."
        case Claim():
            return None
    return "This says or implies that a claim is filed, but no receipt acknowledges one."


def _filed(said: Statement) -> str | None:
    match said.record:
        case Draft(filing=Filing.FILED, intake_reference=reference):
            return f"This says that the claim is not filed, but intake acknowledged it as {reference}."
        case Claim() as claim if said.cited and claim.state not in (Stage.DRAFT, Stage.UNKNOWN):
            return f"This says that the claim is not filed, but {claim.number} is on record."
    return None
