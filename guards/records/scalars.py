"""A result's amounts and times, as tools write them. Each function raises `ValueError` with the cause."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo
from decimal import Decimal

from guards.english import money
from guards.english.money import Amount
from guards.english.text import plain

ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]{0,22}")
# From 2001 to 2096, in seconds or milliseconds.
EPOCH = re.compile(r"[1-3]\d{9}(?:\d{3})?")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_USUAL_MINOR_DIGITS = 2
_PLAIN_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d{1,2}|\.\d{4,18})?")
# Seconds since 1970 reach this in the year 5138, and milliseconds passed it in 1973.
_MILLISECONDS_FROM = 10**11


def as_amount(value: object, currency: str = "", *, minor_units: bool | int = False) -> Amount:
    """`minor_units` is true for the currency's own number of decimal places, or is that number."""
    amount = _amount(value)
    currencies = amount.currencies
    if currency and (not currencies or currency.upper() in currencies):
        currencies = frozenset([currency.upper()])
    places = money.MINOR_DIGITS.get(currency.upper(), _USUAL_MINOR_DIGITS) if minor_units is True else int(minor_units)
    return Amount(amount.value.scaleb(-places), currencies)


def _amount(value: object) -> Amount:
    is_number = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    if is_number or (isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value)):
        if (number := Decimal(str(value))).is_finite():
            return Amount(abs(number))
    elif isinstance(value, str) and len(found := list(money.amounts(plain(value[:200])))) == 1:
        return found[0][0]
    raise ValueError(f"{value!r:.40} is not one amount, such as 500 or 500 USD")


def as_time(value: object, zone: tzinfo) -> date:
    """A datetime, in `zone` if it names none, or a bare date."""
    when = value
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str) and "-" in value:
            when = date.fromisoformat(value) if _ISO_DAY.fullmatch(value) else datetime.fromisoformat(value)
        elif isinstance(value, int | float | str) and not isinstance(value, bool):
            seconds = float(value)
            when = datetime.fromtimestamp(seconds / 1000 if seconds >= _MILLISECONDS_FROM else seconds, UTC)
    if not isinstance(when, date) or not 1900 <= when.year <= 2999:
        raise ValueError(f"{value!r:.40} is not an ISO 8601 time, or a number of seconds since 1970")
    return when.replace(tzinfo=zone) if isinstance(when, datetime) and not when.tzinfo else when


def as_moment(when: date | None, zone: tzinfo = UTC) -> datetime | None:
    """A bare date counts from its start, so that it ages no later than it should."""
    return when if when is None or isinstance(when, datetime) else datetime.combine(when, time(), zone)


def is_amount(value: object) -> bool:
    with suppress(ValueError):
        return bool(_amount(value))
    return False


def is_time(value: object) -> bool:
    """Whether it could be nothing else."""
    return bool(ISO_TIME.fullmatch(str(value)) or EPOCH.fullmatch(str(value)) or _ISO_DAY.fullmatch(str(value)))
