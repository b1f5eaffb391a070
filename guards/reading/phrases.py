"""What reading gives: a reply's clauses, what they assert, and their values."""

from collections.abc import Iterator
from dataclasses import dataclass

from guards.english.references import Reference
from guards.english.spans import Span, Text
from guards.english.values import ValueMention
from guards.english.words import Words
from guards.reading.labels import Label


@dataclass(frozen=True, slots=True)
class Phrase:
    """A stretch of the normalised reply, with its words and values."""

    span: Span
    text: str
    words: Words
    mentions: tuple[ValueMention, ...]

    @property
    def references(self) -> list[Reference]:
        return [mention.value for mention in self.mentions if isinstance(mention.value, Reference)]

    @property
    def codes(self) -> set[str]:
        return {reference.code for reference in self.references}


@dataclass(frozen=True, slots=True)
class Place:
    """A phrase among its neighbours, in which a pronoun's subject may stand."""

    phrase: Phrase
    sentence: Phrase
    # The clauses before it, nearest first, and the rest of its sentence.
    before: tuple[Phrase, ...]
    after: tuple[Phrase, ...]

    @property
    def span(self) -> Span:
        return self.phrase.span

    @property
    def earlier_in_sentence(self) -> list[Phrase]:
        return [clause for clause in self.before if clause.span[0] >= self.sentence.span[0]]

    @property
    def earlier_sentences(self) -> list[Phrase]:
        return [clause for clause in self.before if clause.span[0] < self.sentence.span[0]]

    def in_sentence(self) -> Iterator[Phrase]:
        yield from (self.phrase, *self.earlier_in_sentence, self.sentence)

    def outward(self) -> Iterator[Phrase]:
        yield from (*self.in_sentence(), *self.earlier_sentences)


@dataclass(frozen=True, slots=True)
class Clause(Place):
    labels: frozenset[Label]

    @property
    def asks(self) -> bool:
        return self.sentence.text.endswith("?") and not self.labels


@dataclass(frozen=True, slots=True)
class Assertion(Place):
    label: Label
    qualifiers: frozenset[Label]


@dataclass(frozen=True, slots=True)
class Quotation(Place):
    """Where a record's own words stood, before they were taken out."""

    quoted: str


@dataclass(frozen=True, slots=True)
class Reading:
    written: str
    # The whole reply, normalised, and what is left of it when its quotations are taken out.
    verbatim: Text
    text: Text
    whole: Phrase
    clauses: tuple[Clause, ...]
    assertions: tuple[Assertion, ...]
    quotations: tuple[Quotation, ...]
    # The values that are given as the customer's own, and those that are plainly made up.
    echoed: frozenset[Span]
    made_up: frozenset[Span]

    def also_asserts(self, assertion: Assertion, label: Label) -> bool:
        """In words that overlap this assertion's."""
        start, end = assertion.span
        return any(one.span[0] < end and start < one.span[1] for one in self.asserted(label))

    def asserted(self, *labels: Label) -> list[Assertion]:
        return [assertion for assertion in self.assertions if assertion.label in labels]
