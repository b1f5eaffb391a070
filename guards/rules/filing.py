"""A claim is filed when intake has acknowledged it, and not before."""

from collections.abc import Iterator

from guards.facts import Claim, Draft, Filing, Record, Refusal
from guards.findings import Objection
from guards.reading.labels import Label
from guards.reading.reader import Assertion, Reading
from guards.rules.base import objections
from guards.situation import Situation
from guards.subjects import claim_subjects
from guards.topic import describes

_NOT_YET = {Filing.DRAFT: "is only a draft", Filing.PENDING: "was submitted, but no acknowledgement has come"}


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    yield from objections("filing", reading.asserted(Label.FILED), situation, claim_subjects, _unfiled)
    yield from objections("filing", reading.asserted(Label.NOT_FILED), situation, claim_subjects, _filed)


def _unfiled(_assertion: Assertion, _situation: Situation, record: Record | None) -> str | None:
    if isinstance(record, Draft):
        return (
            f"This says or implies that the claim is filed. {record.number} {_NOT_YET[record.filing]}."
            if record.filing in _NOT_YET
            else None
        )
    if isinstance(record, Claim) and record.refusal is not Refusal.NOT_FOUND:
        return None
    return "This says or implies that a claim is filed, but no receipt acknowledges one."


def _filed(assertion: Assertion, situation: Situation, record: Record | None) -> str | None:
    if isinstance(record, Draft) and record.filing is Filing.FILED and Label.PAST not in assertion.qualifiers:
        return f"This says that the claim is not filed, but intake acknowledged it as {record.intake_reference}."
    if isinstance(record, Claim) and record.stage and _is_named(record, assertion, situation):
        return f"This says that the claim is not filed, but {record.number} is on record."
    return None


def _is_named(claim: Claim, assertion: Assertion, situation: Situation) -> bool:
    """Beside a draft or a further loss, like words may mean that one, so only the claim's number will do."""
    is_alone = not situation.evidence.all(Draft) and not situation.topic.new_loss
    return claim.number in assertion.passage.references or (is_alone and describes(assertion.passage.words, claim) > 0)
