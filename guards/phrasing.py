"""How values are put into words for a customer."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, tzinfo

from guards.english.dates import MONTHS
from guards.english.money import MINOR_DIGITS, Amount
from guards.english.text import plain

__all__ = ["day", "listed", "moment", "money", "plain", "spoken"]


def spoken(code: str) -> str:
    return code.replace("_", " ")


def day(when: date | None) -> str:
    return f"{when.day} {MONTHS[when.month - 1].title()} {when.year}" if when else "an unknown date"


def moment(when: datetime | None, zone: tzinfo = UTC) -> str:
    if when is None:
        return "the latest check"
    when = when.astimezone(zone)
    return f"{day(when)} at {when:%H:%M %Z}"


def listed(parts: Iterable[str]) -> str:
    return ", ".join(parts) or "nothing"


def money(amount: Amount | None) -> str:
    if amount is None:
        return ""
    code = min(amount.currencies) if len(amount.currencies) == 1 else ""
    digits = MINOR_DIGITS.get(code, 2) if amount.value % 1 else 0
    return f"{amount.value:,.{digits}f} {code}".strip()
