"""How values are put into words for a customer."""

from collections.abc import Iterable
from datetime import UTC, date, datetime

from guards.reading.dates import MONTHS


def spoken(code: str) -> str:
    return code.replace("_", " ")


def day(when: date | None) -> str:
    return f"{when.day} {MONTHS[when.month - 1].title()} {when.year}" if when else "an unknown date"


def moment(when: datetime | None) -> str:
    if when is None:
        return "the latest check"
    when = when.astimezone(UTC)
    return f"{day(when)} at {when:%H:%M} UTC"


def listed(parts: Iterable[str]) -> str:
    return ", ".join(parts) or "nothing"
