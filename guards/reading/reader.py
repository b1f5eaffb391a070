"""Read a reply: take its quotations out, split it into clauses, find their values, and label them."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from guards.english.cues import JOINS_SUBJECTS
from guards.english.deeds import deed_in
from guards.english.markup import machine_fields
from guards.english.money import Amount
from guards.english.references import Numbers, Reference
from guards.english.spans import Span, Text
from guards.english.text import clauses, normalise, sentences
from guards.english.values import Person, ValueMention, find_values, mention
from guards.english.words import stems, topic_words
from guards.reading import patterns
from guards.reading.corrections import Correction, wording_of
from guards.reading.labels import QUALIFIERS, Label
from guards.reading.learned import Tags, load_model
from guards.reading.phrases import Assertion, Clause, Phrase, Quotation, Reading
from guards.reading.quotations import Quotable, taken_out

_CLAUSES_LOOKED_AT = 12
# Neighbouring clauses that differ in one of these say different things.
_DISTINCTIONS = {Label.LINE, Label.CASHED, Label.PAYMENT_PENDING, Label.PAYMENT_FAILED, Label.PAYMENT_REFUNDED}
_ANOTHER_SUBJECT = ("and the ", "and your ", "and so ", "so ", "which means ")
_OF_DEEDS = {Label.DONE, Label.NOT_DONE}
_OF_MONEY = {Label.PAID_OUT, Label.NOT_PAID_OUT, Label.PAYMENT_SETTLED, Label.PAYMENT_UNSETTLED}
_OF_MONEY |= {Label.INVOICE_PAID, Label.INVOICE_UNPAID}


@dataclass(frozen=True, slots=True)
class ReadingContext:
    """All that reading is told: what was asked, what numbers look like, and what may be quoted."""

    question: str = ""
    numbers: Numbers = field(default_factory=Numbers)
    quotables: Collection[Quotable] = ()
    corrections: Sequence[Correction] = ()


def read(reply: str, context: ReadingContext) -> Reading:
    verbatim = normalise(reply)
    text, quoted = taken_out(verbatim, context.quotables)
    tags = _tags(reply, text, context)
    values = find_values(text.plain, context.numbers)
    phrases = _Phrases(text.plain, [*values, *_people(text, tags, values)])
    whole_sentences = map(phrases.at, sentences(text.plain))
    laid_out = [(clause, sentence) for sentence in whole_sentences for clause in _clauses(phrases, sentence.span)]
    labels = _labels([clause for clause, _ in laid_out], text, tags, context.corrections)
    placed = tuple(_placed(laid_out, labels))
    of_values = [(one.span, tags.labels(one.span)) for one in values]
    return Reading(
        written=reply,
        verbatim=verbatim,
        text=text,
        whole=phrases.at((0, len(text.plain))),
        clauses=placed,
        assertions=tuple(_assertions(placed, phrases)),
        quotations=tuple(_quotations(quoted, placed, phrases)),
        echoed=frozenset(span for span, found in of_values if Label.ECHO in found),
        made_up=frozenset(span for span, found in of_values if Label.EXAMPLE in found),
    )


def _tags(reply: str, text: Text, context: ReadingContext) -> Tags:
    """A field such as `"urgent": false` does not answer the customer's question, so it is read without that."""
    tagger, starts = load_model(), machine_fields(reply)
    if not starts:
        return tagger.tag(text.plain, context.question, context.numbers)
    whole, spaced = Text.of(text.plain), [(start, end + 1) for start, end in sentences(text.plain)]
    prose = whole.edited((span, "") for span in spaced if text.origins[span[0]] in starts)
    fields = whole.edited((span, "") for span in spaced if text.origins[span[0]] not in starts)
    parts = ((prose, context.question), (fields, ""))
    return Tags.together([(tagger.tag(part.plain, asked, context.numbers), part) for part, asked in parts])


class _Phrases:
    def __init__(self, text: str, mentions: list[ValueMention]) -> None:
        self.text = text
        self._mentions = sorted(mentions, key=lambda one: one.span)
        self._starts = [one.span[0] for one in self._mentions]

    def at(self, span: Span) -> Phrase:
        inside = self._mentions[bisect_left(self._starts, span[0]) : bisect_left(self._starts, span[1])]
        text = self.text[slice(*span)]
        numbers = (self.text[slice(*one.span)] for one in inside if isinstance(one.value, Reference))
        for number in numbers if len(inside) < _CLAUSES_LOOKED_AT else ():
            text = text.replace(number, " ")
        return Phrase(span, self.text[slice(*span)], stems(text), tuple(inside))

    def is_within_a_value(self, place: int) -> bool:
        last = bisect_left(self._starts, place) - 1
        return last >= 0 and place < self._mentions[last].span[1]


def _people(text: Text, tags: Tags, values: list[ValueMention]) -> Iterator[ValueMention]:
    spans: list[Span] = []
    for start, end in tags.name_words(text.plain):
        is_a_value = any(one.span[0] <= start < one.span[1] for one in values)
        if topic_words(text.plain[start:end]) and not (is_a_value or _is_a_heading(text, (start, end))):
            spans.append((spans.pop()[0] if spans and spans[-1][1] == start - 1 else start, end))
    for span in spans:
        if (person := Person.named(text.plain[slice(*span)])).words:
            yield mention(person, span, text.plain)


def _is_a_heading(text: Text, span: Span) -> bool:
    """A table's heading is repeated before each cell, from one place in the text."""
    return text.origins[span[0]] == text.origins[span[1] - 1]


def _clauses(phrases: _Phrases, sentence: Span) -> list[Phrase]:
    found: list[Phrase] = []
    for start, end in clauses(phrases.text, sentence):
        # In "both 1001 and 1002 are covered", what is said is said of the first too.
        shares_a_verb = found and phrases.text.startswith("and ", start) and _is_a_bare_subject(found[-1])
        if shares_a_verb or (found and phrases.is_within_a_value(start)):
            start = found.pop().span[0]
        found.append(phrases.at((start, end)))
    return found


def _is_a_bare_subject(clause: Phrase) -> bool:
    return bool(clause.references) and clause.words <= JOINS_SUBJECTS


def _labels(found: list[Phrase], text: Text, tags: Tags, corrections: Sequence[Correction]) -> list[frozenset[Label]]:
    plain_statements = patterns.label_clauses(text.plain, [clause.span for clause in found])
    labels = []
    for clause, stated in zip(found, plain_statements, strict=True):
        wording = wording_of(clause) if corrections else ""
        corrected = next((one for one in reversed(corrections) if one.fits(wording)), None)
        labels.append(corrected.labels if corrected else frozenset(tags.labels(clause.span) | stated) - {Label.NAME})
    for index, (clause, following) in enumerate(pairwise(found)):
        # A cell that holds only a number says which record its row is about, and no more.
        if (
            clause.text.endswith(":")
            and _is_a_heading(text, clause.span)
            and following.references
            and not following.words
        ):
            labels[index + 1] = frozenset()
        # A table's heading says what its cell says.
        if clause.text.endswith(":") and _is_a_heading(text, clause.span):
            labels[index] = labels[index + 1]
        # An amount goes on with the line of cover that it follows.
        if Label.LINE in labels[index] and Label.COVERED in labels[index + 1] and _gives_an_amount(following):
            labels[index + 1] |= {Label.LINE}
    return labels


def _gives_an_amount(clause: Phrase) -> bool:
    return any(isinstance(one.value, Amount) for one in clause.mentions) and not topic_words(clause.text)


def _placed(laid_out: list[tuple[Phrase, Phrase]], labels: list[frozenset[Label]]) -> Iterator[Clause]:
    for index, (clause, sentence) in enumerate(laid_out):
        before = laid_out[max(0, index - _CLAUSES_LOOKED_AT) : index]
        after = laid_out[index + 1 : index + _CLAUSES_LOOKED_AT]
        yield Clause(
            clause,
            sentence,
            before=tuple(one for one, _ in reversed(before)),
            after=tuple(one for one, its_sentence in after if its_sentence is sentence),
            labels=labels[index],
        )


def _assertions(placed: Sequence[Clause], phrases: _Phrases) -> Iterator[Assertion]:
    """Neighbouring clauses of one sentence that have the same label, and one subject, make one assertion."""
    for label in sorted(frozenset().union(*(clause.labels for clause in placed)) - QUALIFIERS):
        run: list[Clause] = []
        for clause, following in pairwise([*placed, None]):
            if clause is None or label not in clause.labels:
                continue
            run.append(clause)
            if not (following and label in following.labels and _goes_on(label, run, following)):
                qualifiers = frozenset().union(*(one.labels for one in run)) & QUALIFIERS
                whole = phrases.at((run[0].span[0], clause.span[1]))
                yield Assertion(whole, clause.sentence, run[0].before, clause.after, label, qualifiers)
                run = []


def _goes_on(label: Label, run: list[Clause], following: Clause) -> bool:
    if following.sentence is not run[0].sentence or (following.labels ^ run[-1].labels) & _DISTINCTIONS:
        return False
    if label is Label.COVERED and following.phrase.text.startswith(_ANOTHER_SUBJECT):
        return False
    if label in _OF_DEEDS and following.phrase.text.startswith("and ") and deed_in(following.phrase.text).verbs:
        return False
    subject = Reference | Amount if label in _OF_MONEY else Reference
    has_one = [any(isinstance(one.value, subject) for one in clause.phrase.mentions) for clause in (*run, following)]
    turns_to_another = following.phrase.text.startswith(("and ", "but ", "while ")) or following.phrase.text.endswith(
        ":"
    )
    return not (has_one[-1] and any(has_one[:-1]) and turns_to_another)


def _quotations(quoted: list[tuple[str, int]], placed: Sequence[Clause], phrases: _Phrases) -> Iterator[Quotation]:
    """Each in the clause that leads into it."""
    starts = [clause.span[0] for clause in placed]
    for words, place in quoted:
        own = phrases.at((place, place + 1))
        lead = placed[max(0, bisect_right(starts, place) - 1)] if placed else Clause(own, own, (), (), frozenset())
        yield Quotation(lead.phrase, lead.sentence, lead.before, lead.after, words)
