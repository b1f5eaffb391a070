"""What linking gives: assertions and values, each tied to its record. No word of the reply is left in them."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from guards.english.roles import ValueRole
from guards.english.spans import Span
from guards.english.values import Value, fits_any
from guards.reading.labels import Label
from guards.records.types import Material, Record


class Part(Enum):
    """Which part of a decision a statement is about."""

    WHOLE = auto()
    ONLY_SOME = auto()
    REFUSED = auto()
    CUSTOMERS_SHARE = auto()


@dataclass(frozen=True, slots=True)
class Statement:
    """An assertion, said of one record. None stands for a record that no receipt holds."""

    label: Label | None
    qualifiers: frozenset[Label]
    record: Record | None
    # It says no more than the record's own words do.
    repeats: bool = False
    # The reply gives the record's number, and the date on which it was observed.
    cited: bool = False
    dated: bool = False
    # The states that it names outright, as "lapsed" does and "not active" does not.
    states: frozenset[StrEnum] = frozenset()
    item: Material | None = None
    part: Part = Part.WHOLE
    gives_another_reason: bool = False
    # Whether it says that a payment went to a firm, or to the customer. None where it says neither.
    to_a_firm: bool | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """The ways in which some words may be meant. They are wrong only if they are wrong in every way."""

    span: Span
    meanings: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Figure:
    """A value in a reply, beside the values that its record holds in its role."""

    span: Span
    value: Value
    role: ValueRole
    held: tuple[Value, ...]
    record: Record | None
    # Whether the evidence has it elsewhere: for another record, in another role, or in the customer's words.
    is_misplaced: bool

    @property
    def is_held(self) -> bool:
        return fits_any(self.value, self.held)


@dataclass(frozen=True, slots=True)
class Linked:
    links: tuple[Link, ...]
    figures: tuple[Figure, ...]
