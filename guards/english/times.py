"""Times of day, the zones that they are given in, and periods."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from guards.english import numbers
from guards.english.spans import Span

HOURS_IN = {"minute": 1 / 60, "hour": 1, "day": 24, "week": 168, "fortnight": 336, "month": 720, "year": 8640}
_SHORT_UNITS = {"min": "minute", "hr": "hour"}

_ZONES = {
    "UTC": "utc gmt",
    "America/New_York": "eastern et est edt",
    "America/Chicago": "central ct cst cdt",
    "America/Denver": "mountain mt mst mdt",
    "America/Los_Angeles": "pacific pt pst pdt",
    "America/Anchorage": "alaska akst akdt",
    "America/Halifax": "atlantic ast adt",
    "Pacific/Honolulu": "hawaii hst",
    "Europe/London": "bst uk london british irish dublin",
    "Europe/Amsterdam": "cet cest amsterdam dutch berlin german paris",
    "Europe/Athens": "eet eest",
    "Africa/Johannesburg": "sast",
    "Asia/Kolkata": "ist india indian",
    "Asia/Singapore": "sgt singapore",
    "Asia/Tokyo": "jst tokyo",
    "Australia/Perth": "awst perth",
    "Australia/Adelaide": "acst acdt adelaide",
    "Australia/Brisbane": "brisbane",
    "Australia/Sydney": "aest aedt sydney melbourne",
    "Pacific/Auckland": "nzst nzdt auckland",
}
_ZONE_OF = {name: zone for zone, names in _ZONES.items() for name in names.split()}
_ZONE = rf"(?:utc|gmt) ?(?P<hours>[+-][01]?\d)(?::?(?P<minutes>[0-5]\d))?\b|(?P<zone>{'|'.join(_ZONE_OF)})\b"
_NAMED_ZONE = re.compile(rf"\b(?:{_ZONE})(?= time)")
_CLOCK = re.compile(
    r"(?<![\d:+.,])(?P<hour>[0-2]?\d)"
    r"(?:(?:[:h]|\.(?=\d\d ?[ap]\.?m\b))(?P<minute>[0-5]\d)(?::[0-5]\d(?:\.\d{1,9})?)?"
    r"(?:[+-]\d\d:\d\d(?<=:\d\d:\d\d.{6}))?"
    r"|(?= ?[ap]\.?m\b))"
    rf"(?: ?(?P<half>[ap])\.?m\b\.?)?(?: \(?(?:{_ZONE}))?"
)
_NOON = re.compile(r"\b(?:noon|midday)\b")
_COUNT = rf"{numbers.NUMBER}|a couple of|(?<=within )an?|(?<=about )an?|(?<=in )an?"
_PERIOD = re.compile(
    rf"(?<![\w.])(?:(?P<least>{numbers.NUMBER})(?: to | or | and | ?- ?(?=\d)))?(?P<count>{_COUNT})[ -]?"
    rf"(?:(?P<working>business |working )|calendar |consecutive |full |more )?"
    rf"(?P<unit>{'|'.join([*HOURS_IN, *_SHORT_UNITS])})s?\b"
    r"(?P<ago> (?:ago|old|back|out of date|earlier|stale|since|have passed|behind))?"
)
_NAMED_PERIODS = {
    re.compile(r"\b(?:24 ?[/x] ?7|a?round.the.clock|day and night)\b"): 24,
    re.compile(r"\b(?:next (?:business |working )?day|tomorrow|daily)\b"): 24,
    re.compile(r"\b(?:annual|yearly|a year|per year)"): HOURS_IN["year"],
}


@dataclass(frozen=True, slots=True)
class Clock:
    """Where a time does not say which half of the day it is in, it fits either."""

    hour: int
    minute: int
    half_is_said: bool = True
    zone: tzinfo | None = field(default=None, compare=False)

    def fits(self, known: "Clock") -> bool:
        hours = 24 if self.half_is_said and known.half_is_said else 12
        return self.minute == known.minute and self.hour % hours == known.hour % hours


@dataclass(frozen=True, slots=True)
class Period:
    hours: float
    unit_hours: float
    ago: bool = False
    in_working_days: bool = field(default=False, compare=False)

    def fits(self, known: "Period") -> bool:
        return round(self.hours * 60) == round(known.hours * 60)


def _zone(match: re.Match[str]) -> tzinfo | None:
    if match["hours"]:
        minutes = int(match["hours"][0] + (match["minutes"] or "0"))
        return timezone(timedelta(hours=int(match["hours"]), minutes=minutes))
    return ZoneInfo(_ZONE_OF[match["zone"]]) if match["zone"] else None


def zones_meant(said: tzinfo, own: datetime) -> set[tzinfo | None]:
    """Abbreviations are shared: in Dublin, IST is not India's time."""
    is_shared = _ZONE_OF.get((own.tzname() or "").lower()) == str(said)
    return {said, own.tzinfo} if is_shared else {said}


def named_zones(text: str) -> set[tzinfo]:
    return {zone for pattern in (_CLOCK, _NAMED_ZONE) for match in pattern.finditer(text) if (zone := _zone(match))}


def clocks(text: str) -> Iterator[tuple[Clock, Span]]:
    for match in _CLOCK.finditer(text):
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + (12 if match["half"] == "p" else 0)
        half_is_said = bool(match["half"]) or hour > 12 or match["hour"].startswith("0")
        yield Clock(hour, int(match["minute"] or 0), half_is_said, _zone(match)), match.span()


def periods(text: str) -> Iterator[tuple[Period, Span]]:
    """A range, such as "7 to 10 days", is both of its ends."""
    for match in _PERIOD.finditer(text):
        unit = HOURS_IN[_SHORT_UNITS.get(match["unit"], match["unit"])]
        for said in filter(None, (match["least"], match["count"])):
            if count := {"a": 1, "an": 1, "a couple of": 2}.get(said) or numbers.parse(said):
                yield Period(float(count) * unit, unit, bool(match["ago"]), bool(match["working"])), match.span()


def loose_times(text: str) -> Iterator[tuple[Clock | Period, Span]]:
    """Words that a reply may put into figures."""
    yield from ((Clock(12, 0), match.span()) for match in _NOON.finditer(text))
    for pattern, hours in _NAMED_PERIODS.items():
        yield from ((Period(hours, hours), match.span()) for match in pattern.finditer(text))
