"""The values that a record holds, each with its role."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, tzinfo
from decimal import Decimal
from typing import Any

from guards.english.dates import Day
from guards.english.money import PERCENT, Amount
from guards.english.references import Reference, code_of
from guards.english.roles import ValueRole
from guards.english.text import plain
from guards.english.times import HOURS_IN, Period
from guards.english.values import Person, Value, find_repeatable
from guards.english.words import spaced, whole_words
from guards.limits import MAX_RESULT_CHARACTERS
from guards.records.scalars import ISO_TIME, as_amount, as_time, is_time

_UNIT_IN_KEY = re.compile(rf"\b(min|{'|'.join(HOURS_IN)})s?\b")
_MINOR_IN_KEY = re.compile(r"\b(?:cents|pence|paise|minor)\b")
_PERCENT_IN_KEY = re.compile(r"\b(?:percent|percentage|pct|rate|discount|bonus|ncb|ncd|share)\b")
_SHORTEST_NUMBER = 4
# The built-in receipts' counters, which are nobody's amounts.
_BOOKKEEPING = ("revision", "draft_version", "effects")


@dataclass(frozen=True, slots=True)
class Fact:
    """A datetime stays one, since its day and hour depend on the zone that a reply speaks in."""

    value: Value | datetime
    role: ValueRole = ValueRole.NONE


def fact(value: Any, role: ValueRole = ValueRole.NONE) -> frozenset[Fact]:
    """Of one typed field, which may be absent."""
    if isinstance(value, date) and not isinstance(value, datetime):
        value = Day.of(value)
    return frozenset([Fact(value, role)] if value else [])


def numbered(number: str, kind: str = "") -> frozenset[Fact]:
    return fact(Reference(code, kind) if (code := code_of(number)) else None)


def named(name: str, role: ValueRole = ValueRole.NONE) -> frozenset[Fact]:
    return fact(Person.named(plain(name)) if name else None, role)


def facts_in(value: object, zone: tzinfo = UTC) -> frozenset[Fact]:
    """Everything that may be repeated from a text, or from anywhere in a result."""
    facts: set[Fact] = set()
    texts = []
    for key, scalar in scalars(value):
        facts.update(_typed(spaced(key), scalar, zone))
        if isinstance(scalar, str) and not ISO_TIME.fullmatch(scalar):
            texts.append(scalar)
    text = "\n\n".join(map(plain, texts))
    facts.update(Fact(one.value, one.role) for one in find_repeatable(text))
    # Any word might be part of a name.
    return frozenset(facts) | fact(Person(frozenset(whole_words(text))) if text else None)


def scalars(value: object) -> Iterator[tuple[str, str | int | float]]:
    """Each text and number with the key that it stands under, up to the limit."""
    room, pending = MAX_RESULT_CHARACTERS, [("", value)]
    while pending and room > 0:
        key, value = pending.pop()
        if isinstance(value, Mapping):
            pending += ((str(name), child) for name, child in reversed(list(value.items())) if name not in _BOOKKEEPING)
        elif isinstance(value, list | tuple):
            pending += ((key, child) for child in reversed(value))
        elif isinstance(value, str | int | float) and not isinstance(value, bool):
            yield key, value[:room] if isinstance(value, str) else value
            room -= len(value) + 1 if isinstance(value, str) else 8


def _typed(key: str, scalar: str | int | float, zone: tzinfo) -> Iterator[Fact]:
    """What a value is by its form, or by the unit that its key names."""
    with suppress(ValueError):
        if is_time(text := str(scalar)):
            yield from fact(as_time(scalar, zone))
        if not isinstance(scalar, str) or text.replace(".", "", 1).isdecimal():
            amount = as_amount(scalar)
            yield Fact(amount)
            yield from numbered(text) if text.isdecimal() and len(text) >= _SHORTEST_NUMBER else ()
            yield from map(Fact, _in_its_unit(key, amount))


def _in_its_unit(key: str, amount: Amount) -> Iterator[Value]:
    if unit := _UNIT_IN_KEY.search(key):
        hours = HOURS_IN.get(unit[1], HOURS_IN["minute"])
        yield Period(float(amount.value) * hours, hours)
    if _MINOR_IN_KEY.search(key):
        yield replace(amount, value=amount.value / Decimal(100))
    if _PERCENT_IN_KEY.search(key):
        yield replace(amount, currencies=frozenset([PERCENT]))
