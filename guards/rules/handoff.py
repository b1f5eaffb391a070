"""A question has been passed on when a receipt says `routed`."""

from collections.abc import Iterator

from guards.facts import Claim, Draft, Filing, Handoff
from guards.findings import Objection
from guards.reading.labels import Label
from guards.reading.reader import Assertion, Reading
from guards.reading.words import stems, topic_words
from guards.situation import Situation

_TELEPHONE = stems("call callback phone ring")


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    routed = situation.evidence.all(Handoff)
    for assertion in reading.asserted(Label.HANDED_OFF):
        if Label.CALLBACK in assertion.qualifiers and routed and not any(map(_is_callback, routed)):
            yield Objection(
                "handoff", assertion.span, f"{routed[-1].number} was routed, but no receipt arranges a callback."
            )
        elif not routed and not _is_on_record(assertion, situation):
            yield Objection(
                "handoff",
                assertion.span,
                "No receipt says that anything was passed on, or that anyone will get in touch.",
            )
    for assertion in reading.asserted(Label.NOT_HANDED_OFF):
        denied = [handoff for handoff in routed if _is_callback(handoff) or not assertion.passage.words & _TELEPHONE]
        if denied and (denied[-1] in situation.topic.records or not situation.topic.new_loss):
            yield Objection("handoff", assertion.span, f"This denies a handoff that was made: {denied[-1].number}.")


def _is_callback(handoff: Handoff) -> bool:
    return handoff.is_callback or bool(stems(handoff.next_step) & _TELEPHONE)


def _is_on_record(assertion: Assertion, situation: Situation) -> bool:
    """A filed claim is with its handlers, and a claim's next step may itself promise contact."""
    said, evidence = assertion.passage.words, situation.evidence
    if any(
        len(said & topic_words(claim.next_step)) >= 2 and stems(claim.next_step) & (_TELEPHONE | stems("contact touch"))
        for claim in evidence.all(Claim)
    ):
        return True
    filed = any(draft.filing is Filing.FILED for draft in evidence.all(Draft))
    return (
        filed
        and Label.CALLBACK not in assertion.qualifiers
        and bool(said & stems("claim report"))
        and not said & stems("asked question")
    )
