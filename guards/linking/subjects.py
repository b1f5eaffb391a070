"""What every linker shares: the two sides, and how a phrase points to some records among others."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from functools import cached_property
from typing import Any, Generic, TypeVar

from guards.english import cues
from guards.english.addresses import Address
from guards.english.references import Reference, code_of
from guards.english.times import named_zones
from guards.english.words import Words
from guards.linking.statements import Statement
from guards.linking.topic import Topic, topic_of
from guards.reading.phrases import Assertion, Phrase, Place, Reading
from guards.records.facts import Fact
from guards.records.known import Known
from guards.records.types import Passage, Record
from guards.situation import Situation

R = TypeVar("R", bound=Record)
R_co = TypeVar("R_co", bound=Record, covariant=True)

# Each inner list is the meanings of one link.
Meanings = list[list[Statement]]


@dataclass(frozen=True)
class Sides:
    reading: Reading
    situation: Situation

    @property
    def known(self) -> Known:
        return self.situation.known

    @cached_property
    def topic(self) -> Topic:
        return topic_of(self.known)

    @cached_property
    def today(self) -> date:
        return self.situation.now.astimezone(self.known.profile.zone).date()

    @cached_property
    def general_facts(self) -> frozenset[Fact]:
        """Those that only passages hold."""
        known = self.known
        particular = known.typed.union(*(one.facts for one in known.records.values() if not isinstance(one, Passage)))
        return frozenset().union(*(passage.facts for passage in known.passages)) - particular

    @cached_property
    def zones(self) -> set[tzinfo]:
        """Those in which the reply may give a time."""
        return {self.known.profile.zone, *named_zones(self.reading.text.plain)}


@dataclass(frozen=True, slots=True)
class Subjects(Generic[R_co]):
    """None stands for a record that no receipt holds. Where `certain` is false, any one of them may be meant."""

    records: Sequence[R_co | None]
    certain: bool = True

    def meanings(self, statements_of: Callable[[Any], Iterable[Statement]]) -> Meanings:
        each = [list(statements_of(record)) for record in self.records]
        return each if self.certain else [[statement for statements in each for statement in statements]]


def said(assertion: Assertion, record: Record | None, **details: Any) -> Statement:
    return Statement(assertion.label, details.pop("qualifiers", assertion.qualifiers), record, **details)


def named(phrase: Phrase, records: Iterable[R]) -> list[R]:
    """By a record's own number, whole or by its end."""
    codes = phrase.codes
    return [record for record in records if any(name.endswith(code) for name in record.names for code in codes)]


def holding(phrase: Phrase, records: Iterable[R]) -> list[R]:
    """By an address or a reference that stands anywhere in their results."""
    values = {one.value for one in phrase.mentions if isinstance(one.value, Address | Reference)}
    return [record for record in records if any(fact.value in values for fact in record.facts)]


def owned(phrase: Phrase, records: Iterable[R]) -> list[R]:
    """By the number of their claim or policy."""
    codes = phrase.codes
    return [record for record in records if {code_of(record.claim_number), code_of(record.policy_number)} & codes]


def best(records: Sequence[R], score: Callable[[R], float]) -> list[R]:
    scores = [score(record) for record in records]
    return [record for record, own in zip(records, scores, strict=True) if own == max(scores) > 0]


def narrowed(place: Place, records: Sequence[R], *clues: Callable[[Phrase, Sequence[R]], Sequence[R]]) -> Subjects[R]:
    """Each clue, in each phrase from the nearest outward, leaves fewer of the records, until one is left."""
    if found := named(place.phrase, records):
        return Subjects(found)
    if is_about_all(place.phrase.words) and records:
        return Subjects(owned(place.sentence, records) or records)
    for phrase, clue in _in_turn(place, (named, *clues, owned)):
        if len(records) < 2:
            break
        records = clue(phrase, records) or records
    return Subjects(records or [None], certain=False)


def _in_turn(place: Place, clues: Sequence[Any]) -> Iterator[tuple[Phrase, Any]]:
    return ((phrase, clue) for phrase in place.outward() for clue in clues)


def is_about_all(words: Words) -> bool:
    return bool(words & cues.BOTH)
