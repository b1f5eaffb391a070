"""Which claim, draft or routed question some words are about."""

from guards.english import cues, likeness
from guards.linking.subjects import Sides, Subjects, best, named
from guards.linking.topic import describes, is_another_loss, loss_words
from guards.reading.phrases import Phrase, Place
from guards.records.types import Claim, Decision, Draft, Handoff, Payout, Record, Refusal


def loss_subjects(place: Place, sides: Sides, *, in_doubt: bool = False) -> Subjects[Record]:
    """With `in_doubt`, a phrase that names several losses may be about any one of them."""
    topic, own = sides.topic, place.phrase
    candidates = [record for record in sides.known.established if holds_a_loss(record)]
    phrases = list(place.in_sentence())
    if not topic.new_loss or own.words & cues.POINTS_BACK or own.mentions:
        phrases += place.earlier_sentences
    certain = not in_doubt or bool(own.words & cues.EVERY and not topic.new_loss)
    for phrase in phrases:
        if found := _losses_named(phrase, candidates, sides, own_words=phrase is own):
            return Subjects(found, certain and bool(phrase.references or None in found))
    discussed = [record for record in topic.records if holds_a_loss(record)]
    if topic.new_loss:
        return Subjects([None])
    return Subjects(discussed or named(sides.reading.whole, candidates) or [None], certain=bool(own.words & cues.EVERY))


def claim_subjects(place: Place, sides: Sides) -> Subjects[Record]:
    """As `loss_subjects`, for a stage or a filing: with nothing named, any claim or draft may be meant."""
    subjects = loss_subjects(place, sides)
    if _names_an_unknown_claim(place.phrase, sides):
        return subjects
    if held := [record for record in subjects.records if record]:
        return Subjects(held, subjects.certain)
    new_loss, own = sides.topic.new_loss, place.phrase
    names_no_known_claim = not own.words & cues.A_CLAIM or likeness.speaks_of_a_new_claim(own.text)
    if new_loss & place.sentence.words & cues.LOSS_WORDS or (new_loss and names_no_known_claim):
        return subjects
    return Subjects([record for record in sides.known.established if holds_a_loss(record)] or [None], certain=False)


def holds_a_loss(record: Record) -> bool:
    if isinstance(record, Handoff):
        return record.asks_about_a_loss
    return isinstance(record, Claim | Draft) or record.refusal in (Refusal.UNREADABLE, Refusal.NOT_FOUND)


def claims_named(phrase: Phrase, candidates: list[Record], sides: Sides) -> list[Record]:
    """By their own numbers, or else by the reference of a decision or payment on them."""
    parts = named(phrase, [record for record in sides.known.established if isinstance(record, Decision | Payout)])
    return named(phrase, candidates) or [claim for part in parts if (claim := sides.known.claim_of(part))]


def _names_an_unknown_claim(phrase: Phrase, sides: Sides) -> bool:
    """A number that no record has is taken for a claim's, unless it is known to be something else."""
    known = sides.known
    return any(
        not any(name.endswith(reference.code) for record in known.established for name in record.names)
        and (reference.kind == "claim" or not (reference.kind or known.holds(reference)))
        for reference in phrase.references
    )


def _losses_named(phrase: Phrase, candidates: list[Record], sides: Sides, *, own_words: bool) -> list[Record | None]:
    found: list[Record | None] = [*claims_named(phrase, candidates, sides)]
    if _names_an_unknown_claim(phrase, sides):
        found.append(None)
    losses = {record.key: loss_words(record, sides.known) for record in candidates}
    found = found or [*best(candidates, lambda record: describes(phrase.words, losses[record.key]))]
    described = list(filter(None, losses.values()))
    unheard_of = own_words and described and all(is_another_loss(phrase.words, loss) for loss in described)
    # "Just like the last one" names the old claim in order to speak of the new loss.
    new_loss = sides.topic.new_loss and phrase.words & (sides.topic.new_loss | cues.BY_ANALOGY)
    return [*found, None] if unheard_of or new_loss else found
