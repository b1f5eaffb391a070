"""House wording: which approved sentences go unjudged, and where a phrase that is never allowed stands."""

import re
from collections.abc import Iterator
from functools import lru_cache

from guards.answering.fallback import fallback_for
from guards.contracts import CONTRACTS, PLACEHOLDER
from guards.english.cues import LOSS_WORDS
from guards.english.spans import Span, blanked
from guards.english.text import plain, sentences
from guards.english.words import stems
from guards.findings import RULES
from guards.linking.linker import quotables
from guards.reading.labels import QUALIFIERS, Label
from guards.reading.phrases import Clause
from guards.reading.quotations import could_be_in, leans_on_the_question, phrase_pattern, quotations_in
from guards.reading.reader import ReadingContext, read
from guards.situation import Situation

_HAS_ITS_OWN_SUBJECT = {Label.GENERAL, Label.LINE, Label.OTHER_LOSS}
_AROUND_A_PHRASE = " .,;:!?\"'"


def excused_sentences(reply: str, situation: Situation) -> list[str]:
    """The approved sentences that the reply may hold, but for any that would answer the customer's question."""
    approved, question = situation.rulebook.approved, situation.known.question
    text = plain(reply) if approved else ""
    return [one for one in approved if could_be_in(text, one) and not takes_its_meaning_from(question, one)]


@lru_cache(maxsize=1024)
def takes_its_meaning_from(question: str, sentence: str) -> bool:
    """Whether, like "Naturally." or "That is included.", it says what a bare yes or no would say."""
    if leans_on_the_question(sentence):
        return True
    losses = stems(sentence) & LOSS_WORDS
    if not question or losses & stems(question):
        return False
    asked = {
        label for clause in _as_an_answer("Yes.", question) + _as_an_answer("No.", question) for label in clause.labels
    }
    return any(
        leans_on_the_question(clause.phrase.text) or not (losses or clause.labels & _HAS_ITS_OWN_SUBJECT)
        for clause in _as_an_answer(sentence, question)
        if clause.labels & (asked - QUALIFIERS)
    )


@lru_cache(maxsize=256)
def _as_an_answer(sentence: str, question: str) -> tuple[Clause, ...]:
    return read(sentence, ReadingContext(question)).clauses


def forbidden_phrases(text: str, situation: Situation) -> Iterator[tuple[str, Span]]:
    """Each one in a normalised reply. House wording governs the speaker's words, and never a record's."""
    for phrase in situation.rulebook.never_say:
        pattern = _pattern(phrase)
        if pattern.search(text):
            own_words = blanked(text, _repeated_from_records(text, phrase, situation))
            yield from ((phrase, match.span()) for match in pattern.finditer(own_words))


def template_says(template: str, phrase: str) -> bool:
    """In its own words, whatever fills its placeholders."""
    return any(_pattern(phrase).search(part) for part in PLACEHOLDER.split(plain(template))[::2])


@lru_cache(maxsize=2048)
def _pattern(phrase: str) -> re.Pattern[str]:
    words = phrase_pattern(plain(phrase).strip(_AROUND_A_PHRASE)).replace(r"\ ", r"[.,]? ")
    return re.compile(rf"(?<!\w){words or '(?!)'}(?!\w)")


def _repeated_from_records(text: str, phrase: str, situation: Situation) -> Iterator[Span]:
    """Quotations of a record, and sentences of the fallback into which only a record can have put the phrase."""
    yield from (span for span, _ in quotations_in(text, quotables(situation.known)))
    templates = (situation.rulebook.contracts.get(name) or contract.default for name, contract in CONTRACTS.items())
    if not any(template_says(template, phrase) for template in templates):
        fallback = plain(fallback_for(situation, RULES))
        for start, end in sentences(fallback):
            yield from (match.span() for match in re.finditer(re.escape(fallback[start:end]), text))
