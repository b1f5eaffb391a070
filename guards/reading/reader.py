"""Say what a reply asserts. Nothing here knows what is true."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from guards.reading import learned, patterns
from guards.reading.labels import QUALIFIERS, Label
from guards.reading.text import Span, Text, clauses, normalise, plain, sentences
from guards.reading.values import Mention, Reference, find_values
from guards.reading.words import stems

# Given the normalised reply, its clauses and the customer's message, a reader labels each clause.
Reader = Callable[[str, Sequence[Span], str], list[set[Label]]]
READERS: tuple[Reader, ...] = (learned.label_clauses, patterns.label_clauses)


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of the normalised reply, reduced to its words and values."""

    span: Span
    words: frozenset[str]
    mentions: tuple[Mention, ...]

    @property
    def references(self) -> set[str]:
        return {mention.value.code for mention in self.mentions if isinstance(mention.value, Reference)}


@dataclass(frozen=True, slots=True)
class Assertion:
    label: Label
    qualifiers: frozenset[Label]
    passage: Passage
    sentence: Passage
    # The clauses just before it, nearest first, in which a pronoun's subject may stand.
    before: tuple[Passage, ...]

    @property
    def span(self) -> Span:
        return self.passage.span


@dataclass(frozen=True, slots=True)
class Reading:
    written: str
    text: Text
    whole: Passage
    assertions: tuple[Assertion, ...]

    def asserted(self, *labels: Label) -> list[Assertion]:
        return [assertion for assertion in self.assertions if assertion.label in labels]

    def find(self, phrase: str) -> list[Span]:
        """Where whole words repeat a phrase, whatever their layout and letter case."""
        wanted = plain(phrase).strip(" .")
        return (
            [match.span() for match in re.finditer(rf"(?<!\w){re.escape(wanted)}(?!\w)", self.text.plain)]
            if wanted
            else []
        )

    def repeats(self, phrase: str, span: Span) -> bool:
        """Whether the words at `span` are mostly a repetition of a phrase, take in all of it, or end in quoting it."""
        return any(
            _overlap(span, quoted) >= 0.7 * _overlap(span, span)
            or _overlap(span, quoted) == _overlap(quoted, quoted) > 20
            or (self.text.plain.endswith('"', 0, quoted[0]) and quoted[0] < span[1] <= quoted[1])
            for quoted in self.find(phrase)
        )

    def excusing(self, phrases: Iterable[str], *, but: Collection[Label] = ()) -> "Reading":
        """This reading, without the assertions that lie within a repetition of one of the phrases."""
        quoted = [span for phrase in phrases for span in self.find(phrase)] if self.assertions else []
        kept = [
            one
            for one in self.assertions
            if one.label in but
            or not any(_overlap(one.span, span) >= 0.8 * _overlap(one.span, one.span) for span in quoted)
        ]
        return replace(self, assertions=tuple(kept))


def _overlap(one: Span, other: Span) -> int:
    return min(one[1], other[1]) - max(one[0], other[0])


_CLAUSES_LOOKED_BACK = 12


def read(reply: str, *, question: str = "", skip: Collection[str] = (), readers: Sequence[Reader] = READERS) -> Reading:
    """Sentences in `skip` are taken out first, so that they neither assert nor soften anything."""
    text = _without(normalise(reply), skip)
    passages = _Passages(text.plain)
    laid_out = [(clause, sentence) for sentence in sentences(text.plain) for clause in clauses(text.plain, sentence)]
    spans = [clause for clause, _ in laid_out]
    found = [reader(text.plain, spans, question) for reader in readers]
    labels = [frozenset().union(*of_clause) for of_clause in zip(*found, strict=True)]
    return Reading(reply, text, passages.at((0, len(text.plain))), tuple(_assertions(laid_out, labels, passages)))


def _without(text: Text, skip: Collection[str]) -> Text:
    for sentence in filter(None, (plain(sentence).strip(" .!") for sentence in skip)):
        text = text.sub(re.compile(rf"(?:^|(?<=[.!?] )){re.escape(sentence)}(?:[.!]+ |(?<=\?) |[.!]*$)"), "")
    return text


class _Passages:
    def __init__(self, text: str) -> None:
        self._text = text
        self._mentions = find_values(text)
        self._starts = [mention.span[0] for mention in self._mentions]
        self._made: dict[Span, Passage] = {}

    def at(self, span: Span) -> Passage:
        if span not in self._made:
            inside = self._mentions[bisect_left(self._starts, span[0]) : bisect_left(self._starts, span[1])]
            self._made[span] = Passage(span, stems(self._text[slice(*span)]), tuple(inside))
        return self._made[span]


def _assertions(
    laid_out: list[tuple[Span, Span]], labels: list[frozenset[Label]], passages: _Passages
) -> Iterator[Assertion]:
    """Neighbouring clauses of one sentence that have the same label make one assertion."""
    for label in sorted(frozenset().union(*labels) - QUALIFIERS):
        first = None
        for index, (clause, sentence) in enumerate(laid_out):
            if label not in labels[index]:
                continue
            first = index if first is None else first
            following = index + 1
            if following < len(laid_out) and laid_out[following][1] == sentence and label in labels[following]:
                continue
            before = laid_out[max(0, first - _CLAUSES_LOOKED_BACK) : first]
            yield Assertion(
                label=label,
                qualifiers=frozenset().union(*labels[first:following]) & QUALIFIERS,
                passage=passages.at((laid_out[first][0][0], clause[1])),
                sentence=passages.at(sentence),
                before=tuple(passages.at(span) for span, _ in reversed(before)),
            )
            first = None
