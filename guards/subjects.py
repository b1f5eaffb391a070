"""Which record an assertion is about: by its reference, by its words, or because it is under discussion."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from guards.facts import Claim, Draft, Handoff, Policy, Record, Refusal
from guards.reading.labels import Label
from guards.reading.reader import Assertion, Passage
from guards.reading.words import EVERY, PRODUCTS, kinds, stems
from guards.situation import Situation
from guards.topic import describes, is_another_loss, loss_words

R = TypeVar("R", bound=Record)
T = TypeVar("T")

_POINTS_BACK = stems("it that this they")
_BY_ANALOGY = stems("given like same similar precedent")


@dataclass(frozen=True, slots=True)
class Subjects(Generic[R]):
    """None stands for a record that no receipt holds. Where `certain` is false, any one of them may be meant."""

    records: Sequence[R | None]
    certain: bool = True

    def objection(self, judge: Callable[[R | None], T | None]) -> T | None:
        """What is wrong with the assertion. An ambiguous one is wrong only if it is wrong for every candidate."""
        objections = [judge(record) for record in self.records]
        return next(filter(None, objections), None) if self.certain or all(objections) else None


def _same_sentence(assertion: Assertion) -> Iterator[Passage]:
    yield assertion.passage
    yield from (clause for clause in assertion.before if clause.span[0] >= assertion.sentence.span[0])
    yield assertion.sentence


def loss_subjects(assertion: Assertion, situation: Situation) -> Subjects[Record]:
    """The claim, draft or routed question whose loss an assertion is about."""
    if Label.OTHER_LOSS in assertion.qualifiers:
        return Subjects([None])
    topic = situation.topic
    candidates = [record for record in situation.evidence.records.values() if _holds_a_loss(record)]
    passages = list(_same_sentence(assertion))
    if not topic.new_loss or assertion.passage.words & _POINTS_BACK or assertion.passage.mentions:
        passages += assertion.before
    # Only a denial that a decision exists gets the benefit of the doubt: "CLM-1 says nothing about the shed".
    certain = assertion.label is not Label.UNDECIDED or bool(assertion.passage.words & EVERY)
    for passage in passages:
        if named := _losses_named(passage, candidates, situation, own_words=passage is assertion.passage):
            return Subjects(named, certain and bool(passage.references or None in named))
    discussed: list[Record | None] = [record for record in topic.records if _holds_a_loss(record)]
    if topic.new_loss or not discussed:
        return Subjects([None])
    return Subjects(discussed, certain=bool(assertion.passage.words & EVERY))


def _holds_a_loss(record: Record) -> bool:
    if isinstance(record, Handoff):
        return bool(record.loss)
    return isinstance(record, Claim | Draft) or record.refusal in (Refusal.UNREADABLE, Refusal.NOT_FOUND)


def _losses_named(
    passage: Passage, candidates: list[Record], situation: Situation, *, own_words: bool
) -> list[Record | None]:
    named: list[Record | None] = [record for record in candidates if record.names & passage.references]
    if any(code.startswith("CLM-") and code not in situation.evidence.records for code in passage.references):
        named.append(None)
    if not named:
        scores = [describes(passage.words, record) for record in candidates]
        named = [record for record, score in zip(candidates, scores, strict=True) if score == max(scores) > 0]
    described = [record for record in candidates if loss_words(record)]
    unheard_of = own_words and described and all(is_another_loss(passage.words, record) for record in described)
    # "Just like CLM-1" names the old claim in order to speak of the new loss.
    new_loss = situation.topic.new_loss and passage.words & (situation.topic.new_loss | _BY_ANALOGY)
    return [*named, None] if unheard_of or new_loss else named


def claim_subjects(assertion: Assertion, situation: Situation) -> Subjects[Record]:
    """As `loss_subjects`, for a stage or a filing: with nothing named, any claim or draft may be meant."""
    subjects = loss_subjects(assertion, situation)
    known = [record for record in subjects.records if record]
    if known and not any(
        code.startswith("CLM-") and code not in situation.evidence.records for code in assertion.passage.references
    ):
        return Subjects(known, subjects.certain)
    if situation.topic.new_loss or assertion.passage.references:
        return subjects
    return Subjects(
        [record for record in situation.evidence.records.values() if _holds_a_loss(record)] or [None], certain=False
    )


def policy_subjects(assertion: Assertion, situation: Situation) -> Subjects[Policy]:
    policies = situation.evidence.all(Policy)
    for passage in (*_same_sentence(assertion), *assertion.before):
        if named := [policy for policy in policies if policy.number in passage.references]:
            return Subjects(named)
        if products := kinds(passage.words, PRODUCTS):
            fitting = [
                policy for policy in policies if not (own := kinds(stems(policy.product), PRODUCTS)) or own & products
            ]
            if fitting or (passage is assertion.passage and "policy" in passage.words):
                return Subjects(fitting or [None], certain=False)
    discussed = [record for record in situation.topic.records if isinstance(record, Policy)]
    return Subjects(discussed or policies or [None], certain=bool(assertion.passage.words & EVERY))
