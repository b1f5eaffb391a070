"""Dates and times as spreadsheets spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache, partial

from dateutil import parser

from harborconsole.imports.models import DateOrder
from harborconsole.imports.report import AmbiguousDatesError

# A day and a month in either order, then a year. A weekday or a time may come before them.
_NUMERIC = re.compile(r"(?<![\d:])(?<!\d[-/.])(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(?:\d{4}|\d{2})(?![\d:])")
# The usual case, which the standard library reads much faster.
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)?)?")
_YEAR_FIRST = re.compile(r"(?<![\d+])(?<!\d-)\d{4}(?:[-/. ]+\d{1,2}[-/. ]+\d|\d{4})")
# dateutil reads GMT-5 as POSIX does, five hours ahead, and drops the offset of GMT -5. JavaScript adds a name after it.
_OFFSET_FROM_UTC = re.compile(r"\(?(?:UTC?|GMT) ?([+-]) ?(\d{1,2})(?::?([0-5]\d))?\)?(?: \([^\d()]+\))?$", re.I)
# The days since a spreadsheet's epoch, as a date shows once its cell has lost its format.
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
# Parsing with each shows whether the text gave the year, the month and the day.
_FILLERS = datetime(2001, 1, 1), datetime(2002, 3, 3)  # noqa: DTZ001


class _AmbiguousZoneError(Exception):
    pass


def date_order(cells: Iterable[tuple[str, object]]) -> DateOrder:
    """A date such as 25/04/2026 settles the order for the whole file. Without one, a person must choose."""
    numeric = [
        (place, cell, int(match[1]), int(match[2]))
        for place, cell in cells
        if isinstance(cell, str) and (match := _NUMERIC.search(cell))
    ]
    day_first = any(second <= 12 < first for *_, first, second in numeric)
    month_first = any(first <= 12 < second for *_, first, second in numeric)
    doubtful = next(((place, cell) for place, cell, first, second in numeric if first != second), None)
    if doubtful and day_first == month_first:
        raise AmbiguousDatesError(
            f"{doubtful[0]} has the date {doubtful[1]}, "
            "and the file does not settle whether the day or the month comes first."
        )
    return DateOrder.MONTH_FIRST if month_first else DateOrder.DAY_FIRST


def parse_moment(cell: str | date, *, order: str, zone: tzinfo, epoch: datetime) -> datetime:
    """A time with no offset is in `zone`. Raises ValueError."""
    if isinstance(cell, datetime):
        moment = cell
    elif isinstance(cell, date):
        moment = datetime.combine(cell, time())
    elif _SERIAL.fullmatch(cell):
        moment = epoch + timedelta(seconds=round(float(cell.replace(",", ".")) * 24 * 60 * 60))
    else:
        moment = _parse(cell.replace("\N{MINUS SIGN}", "-"), order)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


@lru_cache(maxsize=4096)
def _parse(text: str, order: str) -> datetime:
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    offset, numeric = _OFFSET_FROM_UTC.search(text), _NUMERIC.search(text)
    day_first = bool(numeric) and order == DateOrder.DAY_FIRST
    # Any other spelling must give the same date in both orders.
    orders = (day_first, day_first) if numeric or _YEAR_FIRST.search(text) else (False, True)
    rest = text[: offset.start()] if offset else text
    try:
        moment, again = (
            parser.parse(rest, dayfirst=dayfirst, default=filler, tzinfos=partial(_zone, rest))
            for dayfirst, filler in zip(orders, _FILLERS, strict=True)
        )
        zone = _offset(*offset.groups("0")) if offset else moment.tzinfo
    except _AmbiguousZoneError as error:
        raise ValueError(f"“{text}” names a time zone that is ambiguous. Write its offset, as in -05:00.") from error
    except (ValueError, ArithmeticError) as error:
        raise ValueError(f"“{text}” is not a date. Write it as 2026-09-24.") from error
    if moment != again:
        raise ValueError(f"“{text}” lacks its day, month or year, or does not show which is which.")
    if numeric and moment.day != int(numeric[1 if day_first else 2]):
        raise ValueError(f"“{text}” is not a date when read {DateOrder(order).value.replace('-', ' ')}.")
    return moment.replace(tzinfo=zone)


def _offset(sign: str, hours: str, minutes: str) -> tzinfo:
    return timezone(int(f"{sign}1") * timedelta(hours=int(hours), minutes=int(minutes)))


def _zone(text: str, name: str | None, seconds: int | None) -> tzinfo | None:
    """Only an offset is sure. CST names three zones, and CST-6 is read both ways round."""
    if name and (seconds is None or re.search(rf"{name} ?[+-]", text)):
        raise _AmbiguousZoneError
    if seconds is None:
        return None
    return timezone(timedelta(seconds=seconds)) if seconds else UTC
