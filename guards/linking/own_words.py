"""Link a clause to the record whose own words it says again: a next step, a state that is not ours, a quote."""

from collections.abc import Iterator
from datetime import timedelta

from guards.english import cues, likeness
from guards.english.dates import Day
from guards.english.deeds import deed_in
from guards.english.likeness import Sentence, gist, shared
from guards.english.roles import ValueRole
from guards.english.values import fits_any
from guards.english.vocabulary import PERILS
from guards.english.words import content, kinds, spaced, stems
from guards.linking.dating import is_dated, qualifiers_of
from guards.linking.derived import in_the_replys_terms
from guards.linking.passages import sentences_in
from guards.linking.statements import Statement
from guards.linking.subjects import Sides, named, said
from guards.reading.labels import COVER, STAGES, Label
from guards.reading.phrases import Assertion, Phrase
from guards.records.facts import facts_in
from guards.records.types import Action, Claim, Other, Passage, Record, Stated, Unmapped

# A record's own sentences can bear these out. They never stand in for a decision, a payment, a filing or a file.
_RESTATABLE = {*STAGES, Label.HANDED_OFF, Label.DONE, Label.NOT_DONE, Label.POLICY_INACTIVE, Label.PAYMENT_UNSETTLED}
_RESTATABLE -= {Label.STAGE_CLOSED}
_OF_FILES = (Label.RECEIVED, Label.NOT_RECEIVED, Label.SCANNING, Label.COMPLETE)
# A restatement has half of a sentence's words, or the sentence half of its own. One word may be chance.
_SHARE_OF_WORDS, _FEWEST_SHARED = 1 / 2, 2


def in_own_words(assertion: Assertion, sides: Sides) -> Iterator[Statement]:
    if assertion.label in _RESTATABLE and not likeness.is_own_deed(assertion.phrase.text):
        yield from _restatements(assertion, sides)
    if _is_of_a_quote(assertion, sides):
        quotes = (one for one in sides.known.records.values() if isinstance(one, Other | Unmapped))
        yield from (said(assertion, quote, repeats=True) for quote in quotes if not getattr(quote, "done", False))
    others = sides.known.all(Other) if assertion.label not in (*COVER, Label.TERMS) else []
    # What is said of a file is linked to that file, and not to any that has the state.
    others = [one for one in others if not (one.as_material and assertion.label in _OF_FILES)]
    near = (one for one in others if one.words & assertion.sentence.words or sides.known.just_received(one))
    for other in named(assertion.sentence, others) or near:
        yield from repeated_state(assertion, other, sides)


def _restatements(assertion: Assertion, sides: Sides) -> Iterator[Statement]:
    # What is still to happen, or happens in general, cannot be said to have happened.
    is_open = likeness.is_prospective(assertion.sentence.text) or assertion.label in (
        Label.STAGE_EVIDENCE,
        Label.NOT_DONE,
    )
    for record in (*sides.known.established, *sides.known.passages):
        if not isinstance(record, Action) or assertion.label is Label.NOT_DONE:
            settled = (
                one
                for one in sentences_in(record)
                if is_open or not (likeness.is_prospective(one.text) or isinstance(record, Passage))
            )
            if any(_restates(assertion.phrase, sentence, sides) for sentence in settled):
                yield _repeating(assertion, record, sides)


def _restates(phrase: Phrase, sentence: Sentence, sides: Sides) -> bool:
    words = phrase.words
    common = gist(words) & gist(sentence.words)
    most = max(shared(words, sentence.words), shared(sentence.words, words))
    is_alike = len(common) >= _FEWEST_SHARED and most >= _SHARE_OF_WORDS
    if not (is_alike or (common and _gives_the_same_day(phrase, sentence, sides))):
        return False
    senses = {likeness.is_negated(clause) for clause in map(stems, sentence.clauses) if gist(clause) & common}
    return likeness.is_negated(words) in senses


def _gives_the_same_day(phrase: Phrase, sentence: Sentence, sides: Sides) -> bool:
    days = [one.value for one in phrase.mentions if isinstance(one.value, Day)]
    days += [Day.of(sides.today + timedelta(days=away)) for away, cue in cues.DAYS_AWAY.items() if phrase.words & cue]
    return any(fits_any(day, in_the_replys_terms(facts_in(sentence.text), day, sides)) for day in days)


def repeated_state(assertion: Assertion, record: Record | None, sides: Sides) -> Iterator[Statement]:
    """A state that is not one of ours may be said in the source's own word."""
    if isinstance(record, Stated) and (record.is_unknown or isinstance(record, Other)):
        state, words = stems(spaced(record.state_word)), assertion.phrase.words
        # To name a quote is not to say that it is "quoted".
        telling = content(state) - stems(record.name if isinstance(record, Other) else "")
        if telling and telling <= words and likeness.is_negated(state) == likeness.is_negated(words):
            yield _repeating(assertion, record, sides)


def _is_of_a_quote(assertion: Assertion, sides: Sides) -> bool:
    """What a quote would give, how long it is valid, and that it is no cover yet say nothing of a policy or a loss."""
    own, known = assertion.phrase, sides.known
    if "quote" not in deed_in(sides.reading.whole.text).objects or known.all(Claim):
        return False
    if assertion.label is Label.POLICY_ACTIVE:
        return not own.words & cues.OF_A_LINE and any(mention.role is ValueRole.END for mention in own.mentions)
    if assertion.label is Label.COVERED:
        return Label.LINE in assertion.qualifiers and bool(own.mentions)
    is_of_a_loss = Label.GENERAL in assertion.qualifiers or kinds(
        assertion.sentence.words | stems(known.question), PERILS
    )
    return assertion.label in (Label.NOT_COVERED, Label.POLICY_INACTIVE) and not is_of_a_loss


def _repeating(assertion: Assertion, record: Record, sides: Sides) -> Statement:
    qualifiers = qualifiers_of(assertion, record, sides)
    return said(assertion, record, repeats=True, dated=is_dated(record, sides), qualifiers=qualifiers)
