"""Dates and times as spreadsheets spell them."""

import re
import warnings
from collections.abc import Iterable
from datetime import date, datetime, time, tzinfo

from dateutil import parser

from harborconsole.imports.models import DateOrder
from harborconsole.imports.report import AmbiguousDatesError

_NUMERIC = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+\d{2,4}\b")
# Parsing with each shows whether the text gave the year, the month and the day.
_FILLERS = datetime(2001, 1, 1), datetime(2002, 3, 3)  # noqa: DTZ001


def date_order(cells: Iterable[tuple[int, object]]) -> DateOrder:
    """A date such as 25/04/2026 settles the order for the whole file. Without one, a person must choose."""
    numeric = [
        (row, cell, int(match[1]), int(match[2]))
        for row, cell in cells
        if isinstance(cell, str) and (match := _NUMERIC.match(cell))
    ]
    day_first, month_first = any(first > 12 for *_, first, _ in numeric), any(second > 12 for *_, second in numeric)
    doubtful = next(((row, cell) for row, cell, first, second in numeric if first != second), None)
    if doubtful and day_first == month_first:
        raise AmbiguousDatesError(
            f"Row {doubtful[0]} has the date {doubtful[1]}, "
            "and the file does not settle whether the day or the month comes first."
        )
    return DateOrder.MONTH_FIRST if month_first else DateOrder.DAY_FIRST


def parse_moment(cell: object, *, order: str, zone: tzinfo) -> datetime:
    """A time with no offset is in `zone`. Raises ValueError."""
    if isinstance(cell, datetime):
        moment = cell
    elif isinstance(cell, date):
        moment = datetime.combine(cell, time())
    else:
        moment = _parse(str(cell), order)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _parse(text: str, order: str) -> datetime:
    numeric = _NUMERIC.match(text)
    day_first = bool(numeric) and order == DateOrder.DAY_FIRST
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            moment, again = (parser.parse(text, dayfirst=day_first, default=filler) for filler in _FILLERS)
    except parser.UnknownTimezoneWarning as error:
        raise ValueError(f"“{text}” names a time zone that is ambiguous. Write its offset, as in -05:00.") from error
    except (ValueError, ArithmeticError) as error:
        raise ValueError(f"“{text}” is not a date. Write it as 2026-09-24.") from error
    if moment != again:
        raise ValueError(f"“{text}” lacks its day, month or year.")
    if numeric and moment.day != int(numeric[1 if day_first else 2]):
        raise ValueError(f"“{text}” is not a date when read {DateOrder(order).value.replace('-', ' ')}.")
    return moment
