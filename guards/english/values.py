"""Every value in a text, parsed so that its spelling does not matter."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from guards.english import dates, money, roles, times
from guards.english.addresses import Address, FileName, addresses, file_names
from guards.english.dates import Day
from guards.english.money import Amount
from guards.english.numbers import GROUPED
from guards.english.references import Numbers, Reference
from guards.english.roles import ValueRole
from guards.english.spans import Span, blanked
from guards.english.times import Clock, Period


@dataclass(frozen=True, slots=True)
class DraftVersion:
    number: int

    def fits(self, known: "DraftVersion") -> bool:
        """Earlier versions of a draft did exist."""
        return self.number <= known.number


@dataclass(frozen=True, slots=True)
class Person:
    """The words of a name, with no title."""

    words: frozenset[str]

    @classmethod
    def named(cls, name: str) -> "Person":
        return cls(frozenset(re.findall(r"[^\W\d_]{2,}", re.sub(r"'s\b|'ll\b", "", name))) - _TITLES)

    def fits(self, known: "Person") -> bool:
        return self.words <= known.words


Value = Reference | FileName | Address | DraftVersion | Amount | Day | Clock | Period | Person
_Parser = Callable[[str], Iterable[tuple[Value, Span]]]


@dataclass(frozen=True, slots=True)
class ValueMention:
    value: Value
    span: Span
    role: ValueRole = ValueRole.NONE


_TITLES = frozenset(
    "mr mrs ms miss mx dr shri smt ji adjuster handler assessor surveyor agent driver team your".split()
)
_VERSION = re.compile(r"\b(?:v|version )(\d{1,4})\b")
_FOUR_DIGITS = re.compile(r"(?<![\d.,])\d{4}(?![.,]?\d)")
_CUES = {Amount: roles.AMOUNT_CUES, Day: roles.DAY_CUES, Person: roles.PERSON_CUES}
# Below this, a bare number beside "up to" or "excess" is likelier a count.
_SMALLEST_BARE_AMOUNT = 25
_COUNTED = re.compile(r" ?(?!(?:and|but|or|on|for|per|in|which|that|so|deductible|excess|limit)\b)[a-z]")
# Whatever sign or name stands beside it, unless that is a measure or a plural.
_WRITTEN_AS_MONEY = re.compile(rf"(?>{GROUPED})(?![ -]?(?:[a-z]+s|km|kg|cc|m|sq|square|mile|people|feet|litre)\b)")


def fits_any(value: Any, known: Iterable[Value]) -> bool:
    """`known` are values of its own type."""
    return any(map(value.fits, known))


def find_values(text: str, numbers: Numbers | None = None) -> list[ValueMention]:
    """The values that normalised text states. "No deductible" is a deductible of nothing."""
    found, rest = _parsed(text, numbers or Numbers())
    for amount, span in money.amounts(rest):
        bare = mention(amount, span, text)
        has_a_role = bare.role and amount.value >= _SMALLEST_BARE_AMOUNT and not _COUNTED.match(text, span[1])
        if has_a_role or _WRITTEN_AS_MONEY.match(text, span[0]):
            found.append(bare)
    found += [ValueMention(Amount(Decimal(0)), span, role) for role, span in roles.waivers(text)]
    return sorted(found, key=lambda one: one.span)


def find_repeatable(text: str, numbers: Numbers | None = None) -> list[ValueMention]:
    """For evidence: also bare numbers, weekdays and the like, which a reply may give in a fuller form."""
    found, rest = _parsed(text, numbers or Numbers())
    loose: list[tuple[Value, Span]] = [*money.amounts(rest), *dates.loose_days(rest), *times.loose_times(rest)]
    digits = [one for one in found if isinstance(one.value, Reference) and text[slice(*one.span)].isdecimal()]
    loose += [(Amount(Decimal(text[slice(*one.span)])), one.span) for one in digits]
    loose += [(Reference(match[0]), match.span()) for match in _FOUR_DIGITS.finditer(rest)]
    found += [ValueMention(Amount(Decimal(0)), span, role) for role, span in roles.waivers(text)]
    return [*found, *(mention(value, span, text) for value, span in loose)]


def mention(value: Value, span: Span, text: str) -> ValueMention:
    return ValueMention(value, span, roles.role_at(text, span, _CUES.get(type(value), {})))


def _parsed(text: str, numbers: Numbers) -> tuple[list[ValueMention], str]:
    """What the parsers find, each in what those before it left, and the text that none took."""
    parsers: list[_Parser] = [addresses, file_names]
    parsers += numbers.known, _priced, numbers.unknown, _versions
    parsers += dates.days, times.clocks, times.periods, dates.partial_days
    found, rest = list[ValueMention](), text
    for parser in parsers:
        taken = list(parser(rest))
        found += [mention(value, span, text) for value, span in taken]
        rest = blanked(rest, (span for _, span in taken))
    return found, rest


def _priced(text: str) -> Iterator[tuple[Amount, Span]]:
    # "100%" is a figure of speech, which the reader labels where it promises something.
    whole = Amount(Decimal(100), frozenset([money.PERCENT]))
    return ((amount, span) for amount, span in money.amounts(text) if amount.currencies and amount != whole)


def _versions(text: str) -> Iterator[tuple[DraftVersion, Span]]:
    return ((DraftVersion(int(match[1])), match.span()) for match in _VERSION.finditer(text))
