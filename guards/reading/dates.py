"""Days, times of day and periods, as people write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from guards.reading import numbers
from guards.reading.text import Span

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
_HOURS = {"minute": 1 / 60, "hour": 1, "day": 24, "week": 168, "fortnight": 336, "month": 720}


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

    def fits(self, known: "Day") -> bool:
        """Whether `known` bears out every part that this one states. A known day may lack its year."""
        if self.year and known.year and self.year != known.year:
            return False
        if self.weekday is not None and self.day is None:
            return self.weekday == known.weekday
        if self.month is None and self.day is None:
            return self.year == known.year
        orders = [(self.month, self.day), (self.day, self.month)][: 1 + (self.swappable or known.swappable)]
        return any(month in (None, known.month) and day in (None, known.day) for month, day in orders)


@dataclass(frozen=True, slots=True)
class Clock:
    hour: int
    minute: int


@dataclass(frozen=True, slots=True)
class Period:
    hours: float
    unit_hours: float
    ago: bool = False


_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:jan|feb|mar|apr|jun|jul|aug|sept|sep|oct|nov|dec)\.?)(?![a-z])"
_DAY = rf"(?P<day>[0-3]?\d(?:st|nd|rd|th)?|{'|'.join(_ORDINALS)})\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_FULL_DAYS = [
    re.compile(pattern)
    for pattern in (
        r"\b(?P<year>\d{4})[-/](?P<month>[01]?\d)[-/](?P<day>[0-3]?\d)(?:t|\b)",
        r"(?<![\w.$/-])(?P<day>[0-3]?\d)(?P<mark>[-/.])(?P<month>[0-3]?\d)(?P=mark)(?P<year>\d{4}|\d\d)\b",
        r"(?<![\w/])(?!24/7|1/2)(?P<day>[0-3]?\d)(?P<mark>/)(?P<month>[0-3]?\d)(?![\w/])",
        rf"(?<![\w:$.]){_DAY}(?: of |[ -])(?!may (?:have|be|not|need|take)\b){_MONTH}(?:(?:,? |-){_YEAR})?",
        rf"\b{_MONTH} (?:the )?{_DAY}(?!:\d)(?:,? {_YEAR})?",
    )
]
_PARTIAL_DAYS = [
    re.compile(pattern)
    for pattern in (
        rf"\b{_MONTH},? {_YEAR}",
        rf"\b(?:in|of|until|since|through|by|last|next|early|late|mid)[ -](?P<value>{_MONTH})",
        rf"\b(?:in|of|until|since|through|by|into) (?P<value>{_YEAR})(?! ?(?:usd|dollars))",
        r"\b(?:on|by|since|until|from) the (?P<value>(?P<day>[0-3]?\d)(?:st|nd|rd|th))\b(?! floor| attempt| time)",
        rf"\b(?:on|by|this|next|before|until|last) (?P<value>(?P<weekday>{'|'.join(_WEEKDAYS)}))\b",
    )
]
_CLOCK = re.compile(
    r"(?<![\d:+])(?P<hour>[0-2]?\d)(?::(?P<minute>[0-5]\d)(?::[0-5]\d(?:\.\d{1,9})?)?(?:[+-]\d\d:\d\d)?|"
    r"(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<half>[ap])\.?m\b)?"
)
_PERIOD = re.compile(
    rf"(?<![\w.])(?P<count>{numbers.NUMBER}|a couple of|(?<=within )an?|(?<=about )an?|"
    r"(?<=in )an?)[ -](?:business |working |calendar )?"
    rf"(?P<unit>{'|'.join(_HOURS)})s?\b(?P<ago> (?:ago|old|back|out of date|earlier|stale|since|have passed|behind))?"
)


def days(text: str) -> Iterator[tuple[Day, Span]]:
    return _read_days(text, _FULL_DAYS)


def partial_days(text: str) -> Iterator[tuple[Day, Span]]:
    return _read_days(text, _PARTIAL_DAYS)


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
        weekday=_WEEKDAYS.index(weekday) if weekday else None,
        swappable="mark" in parts,
    )


def _month_number(month: str) -> int:
    return int(month) if month.isdigit() else 1 + [name[:3] for name in MONTHS].index(month[:3])


def _day_number(day: str) -> int:
    return _ORDINALS.index(day) + 1 if day in _ORDINALS else int(day.rstrip("stndrh"))


def clocks(text: str) -> Iterator[tuple[Clock, Span]]:
    for match in _CLOCK.finditer(text):
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + (12 if match["half"] == "p" else 0)
        yield Clock(hour, int(match["minute"] or 0)), match.span()


def periods(text: str) -> Iterator[tuple[Period, Span]]:
    for match in _PERIOD.finditer(text):
        count = {"a": 1, "an": 1, "a couple of": 2}.get(match["count"]) or numbers.parse(match["count"])
        if count:
            unit = _HOURS[match["unit"]]
            yield Period(float(count) * unit, unit, ago=bool(match["ago"])), match.span()
