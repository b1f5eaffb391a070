"""Days, as people write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from guards.english.spans import Span

MONTHS = "january february march april may june july august september october november december".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_FIRST_NINE = "first second third fourth fifth sixth seventh eighth ninth".split()
_ORDINALS = [
    *_FIRST_NINE,
    *"tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth".split(),
    "twentieth",
    *(f"twenty-{word}" for word in _FIRST_NINE),
    "thirtieth",
    "thirty-first",
]


@dataclass(frozen=True, slots=True)
class Day:
    """A date of which any part may be unsaid. In 03/04/2026 the day and month are `swappable`."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    swappable: bool = False

    @classmethod
    def of(cls, when: date) -> "Day":
        return cls(when.year, when.month, when.day, when.weekday())

    def as_date(self) -> date | None:
        """None unless it is whole, and on the calendar."""
        try:
            return date(self.year or 0, self.month or 0, self.day or 0)
        except ValueError:
            return None

    def fits(self, known: "Day") -> bool:
        """Whether `known` bears out every part that this one states. A known day may lack its year."""
        if self.year and known.year and self.year != known.year:
            return False
        if self.weekday is not None and self.day is None:
            return self.weekday == known.weekday
        if self.weekday is not None and known.weekday not in (None, self.weekday):
            return False
        if self.month is None and self.day is None:
            return self.year == known.year
        orders = [(self.month, self.day), (self.day, self.month)][: 1 + (self.swappable or known.swappable)]
        return any(month in (None, known.month) and day in (None, known.day) for month, day in orders)


_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:jan|feb|mar|apr|jun|jul|aug|sept|sep|oct|nov|dec)\.?)(?![a-z])"
_ORDINAL = "|".join(word.replace("-", "[- ]") for word in reversed(_ORDINALS))
_DAY = rf"(?P<day>[0-3]?\d(?:st|nd|rd|th)?|{_ORDINAL})\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_WEEKDAY = rf"\b(?P<weekday>{'|'.join(_WEEKDAYS)})"
_ON_WEEKDAY = rf"(?:\b(?P<weekday>{'|'.join(_WEEKDAYS)}|mon|tues?|wed|thu(?:rs)?|fri|sat|sun),? (?:the )?)?"
_FULL_DAYS = [
    re.compile(pattern)
    for pattern in (
        r"\b(?P<year>\d{4})[-/.](?P<month>[01]?\d)[-/.](?P<day>[0-3]?\d)(?:t|\b)",
        rf"{_ON_WEEKDAY}(?<![\w.$/-])(?P<day>[0-3]?\d)(?P<mark>[-/.])(?P<month>[0-3]?\d)(?P=mark)"
        rf"(?P<year>\d{{4}}|\d\d)\b",
        rf"{_ON_WEEKDAY}(?<![\w/])(?!24/7|1/2)(?P<day>[0-3]?\d)(?P<mark>/)(?P<month>[0-3]?\d)(?![\w/])",
        rf"{_ON_WEEKDAY}(?<![\w:$.]){_DAY}(?: of |[ -]?)(?!may (?:have|be|not|need|take)\b)"
        rf"{_MONTH}(?:(?:,? |-){_YEAR})?",
        rf"{_ON_WEEKDAY}\b{_MONTH} (?:the )?{_DAY}(?!:\d)(?:,? {_YEAR})?",
    )
]
_PARTIAL_DAYS = [
    re.compile(pattern)
    for pattern in (
        rf"\b{_MONTH},? {_YEAR}",
        rf"\b(?:in|of|until|since|through|by|last|next|early|late|mid)[ -](?P<value>{_MONTH})",
        rf"\b(?:in|of|until|since|through|by|into) (?P<value>{_YEAR})",
        rf"(?:{_WEEKDAY},? (?:the )?|\bthe )(?P<day>[0-3]?\d)(?:st|nd|rd|th)\b"
        r"(?! (?:floor|attempt|time|party|payment|instal|claim|one|day|street|ave))",
        rf"{_WEEKDAY},? the (?P<day>{_ORDINAL})\b",
        rf"\bon the (?P<value>(?P<day>{_ORDINAL}))(?=[.,]|$)",
        rf"\b(?:on|by|for|is|this|next|before|until|last) (?P<value>{_WEEKDAY})\b",
    )
]
# In a reply these are as often small talk, but whoever said them first may be repeated.
_LOOSE_DAYS = [
    re.compile(pattern) for pattern in (_WEEKDAY, rf"\b{_MONTH}", rf"\b{_YEAR}", r"\b(?P<day>[0-3]?\d)[snrt][tdh]\b")
]


def days(text: str) -> Iterator[tuple[Day, Span]]:
    return _read_days(text, _FULL_DAYS)


def partial_days(text: str) -> Iterator[tuple[Day, Span]]:
    return _read_days(text, _PARTIAL_DAYS)


def loose_days(text: str) -> Iterator[tuple[Day, Span]]:
    return _read_days(text, _LOOSE_DAYS)


def _read_days(text: str, patterns: list[re.Pattern[str]]) -> Iterator[tuple[Day, Span]]:
    matches = [match for pattern in patterns for match in pattern.finditer(text)]
    done = 0
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        parts = match.groupdict()
        span = match.span("value" if "value" in parts else 0)
        if span[0] >= done:
            done = span[1]
            yield _day(parts), span


def _day(parts: dict[str, str]) -> Day:
    year, month, day, weekday = (parts.get(name) for name in ("year", "month", "day", "weekday"))
    return Day(
        year=int(year.rjust(3, "0").rjust(4, "2")) if year else None,
        month=_month_number(month) if month else None,
        day=_day_number(day) if day else None,
        weekday=[name[:3] for name in _WEEKDAYS].index(weekday[:3]) if weekday else None,
        swappable="mark" in parts,
    )


def _month_number(month: str) -> int:
    return int(month) if month.isdigit() else 1 + [name[:3] for name in MONTHS].index(month[:3])


def _day_number(day: str) -> int:
    day = day.replace(" ", "-")
    return _ORDINALS.index(day) + 1 if day in _ORDINALS else int(day.rstrip("stndrh"))
