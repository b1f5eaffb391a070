"""Values that follow from the evidence by the calendar or by a sum, and those that everybody knows."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import combinations

import numpy as np

from guards.english import cues
from guards.english.dates import Day
from guards.english.money import Amount
from guards.english.references import Reference, code_of
from guards.english.roles import ValueRole
from guards.english.times import HOURS_IN, Clock, Period, zones_meant
from guards.english.values import Value, ValueMention
from guards.english.words import stems
from guards.linking.dating import days_of
from guards.linking.subjects import Sides
from guards.records.facts import Fact
from guards.records.types import Coverage, Decision, Money, Passage, Policy, Record

# Gas leaks, poisons, storms and the police, in countries whose other emergency numbers are too short to be checked.
_PUBLIC_NUMBERS = "0800111999 1800205050 08009009 18002221222 131126 132500 131444 09008844".split()

_DAY, _MONTH = HOURS_IN["day"], HOURS_IN["month"]
_DAYS_IN_A_MONTH = 30.4
# "On Thursday", "the 16th" and "16 May" mean one that is no further off than this, in days.
_TO_A_WEEKDAY, _TO_A_DAY, _TO_A_DATE = 13, 31, 183
_MESSAGES_LOOKED_BACK = 10
_MOST_AMOUNTS_TO_ADD = 12


def in_the_replys_terms(facts: Iterable[Fact], value: Value, sides: Sides) -> Iterator[Value]:
    """The facts of the value's own type. A moment is a day and a time, in each zone that the reply may mean."""
    for fact in facts:
        known = fact.value
        if isinstance(value, Day) and isinstance(known, datetime | Day):
            # "Monday to Friday" in a passage means no Monday in particular.
            is_general = isinstance(known, Day) and not known.day and fact in sides.general_facts
            days = (
                days_of(known, sides)
                if isinstance(known, datetime)
                else [known]
                if is_general
                else _completed(known, sides.today)
            )
            yield from (day for day in days if value.day or value.weekday is None or _is_near(day, sides.today))
        elif isinstance(value, Clock) and isinstance(known, datetime):
            local = known.astimezone(sides.known.profile.zone)
            zones = zones_meant(value.zone, local) if value.zone else {known.tzinfo, *sides.zones}
            yield from (Clock(moment.hour, moment.minute) for moment in map(known.astimezone, zones))
        elif isinstance(known, type(value)):
            yield known


@lru_cache(maxsize=1024)
def _completed(day: Day, today: date) -> list[Day]:
    """A day that lacks its year or month, and the days near today that it may be."""
    if (whole := day.as_date()) and not day.swappable:
        return [Day.of(whole)]
    reach = _TO_A_DATE if day.month else _TO_A_DAY if day.day else _TO_A_WEEKDAY // 2
    near = (Day.of(today + timedelta(days=offset)) for offset in range(-reach, reach + 1))
    return [*filter(day.fits, near), day] if day.day or day.weekday is not None else [day]


def _is_near(day: Day, today: date) -> bool:
    whole = day.as_date()
    return whole is None or abs((whole - today).days) <= _TO_A_WEEKDAY


def derived_values(
    mention: ValueMention, sources: Sequence[Record], sides: Sides, *, has_a_holder: bool
) -> Iterator[Value]:
    """With a holder, a record gives a value in that very role, and the calendar cannot give another."""
    value, records = mention.value, [record for record in sources if not isinstance(record, Passage)]
    match value:
        case Reference():
            yield from map(Reference, (*_PUBLIC_NUMBERS, code_of(sides.known.profile.emergency_number)))
        case Period() if _follows_from_the_calendar(value, [one for record in records for one in record.facts], sides):
            yield value
        case Amount() if not value.value:
            # "No deductible" is true of a line or a decision that has none.
            sharing = [record for record in records if isinstance(record, Coverage | Decision)]
            if not sharing or any(all(one.role is not mention.role for one in record.facts) for record in sharing):
                yield Amount(Decimal(0))
        case Amount():
            yield from (total for facts in _that_add_up(mention.role, records) for total in _sums(facts))
        case Day() | Clock() if not has_a_holder:
            yield from in_the_replys_terms(_from_now(records, sides), value, sides)


def _from_now(records: Sequence[Record], sides: Sides) -> Iterator[Fact]:
    """Now, yesterday and tomorrow where they are spoken of, and when each period that a record gives will be up."""
    now, messages = sides.situation.now, sides.known.messages[-_MESSAGES_LOOKED_BACK:]
    spoken = stems(" ".join(message.text for message in messages)) | sides.reading.whole.words
    yield Fact(now)
    yield from (Fact(now + timedelta(days=days)) for days, words in cues.DAYS_AWAY.items() if spoken & words)
    for period in {one.value for record in records for one in record.facts if isinstance(one.value, Period)}:
        if period.hours <= _MONTH:
            yield Fact(now + timedelta(hours=period.hours))
        if period.hours <= _MONTH and period.unit_hours == _DAY:
            in_business_days = np.busday_offset(sides.today, int(period.hours // _DAY), roll="backward")
            yield Fact(Day.of(date.fromisoformat(str(in_business_days))))


def _follows_from_the_calendar(period: Period, facts: Sequence[Fact], sides: Sides) -> bool:
    """As the age of a date, a policy's term or a freshness window."""
    # "Give me two minutes" promises nothing, unless a record speaks of minutes.
    if period.unit_hours < 1:
        return not any(isinstance(one.value, Period) and one.value.unit_hours < 1 for one in facts)
    situation = sides.situation
    terms = (
        one.effective_to.toordinal() - one.effective_from.toordinal()
        for one in sides.known.all(Policy)
        if one.effective_from and one.effective_to
    )
    windows = (
        situation.rulebook.window(one.window)
        for one in sides.known.established
        if one.window and situation.is_stale(one)
    )
    lengths = {
        *(round(days / _DAYS_IN_A_MONTH) * _MONTH for days in terms),
        *(window / timedelta(hours=1) for window in windows),
    }
    return period.hours in lengths or _is_an_age(period, facts, sides.today)


def _is_an_age(period: Period, facts: Sequence[Fact], today: date) -> bool:
    """To the nearest unit or, with "ago", to within one."""
    days = (one.value.as_date() if isinstance(one.value, Day) else one.value for one in facts if one.role)
    errors = (
        abs(abs(today.toordinal() - day.toordinal()) * _DAY - period.hours) for day in days if isinstance(day, date)
    )
    if period.ago:
        return any(error <= max(period.unit_hours, _DAY) for error in errors)
    may_be_one = period.unit_hours >= _DAY and not period.in_working_days
    return may_be_one and any(error < period.unit_hours / 2 for error in errors)


def _that_add_up(role: ValueRole, records: Sequence[Record]) -> Iterator[list[Fact]]:
    """The parts of one deductible; or payments, or what is left of an approved amount after its deductible."""
    if role is ValueRole.DEDUCTIBLE:
        for record in (one for one in records if isinstance(one, Coverage | Policy | Decision)):
            yield [one for one in record.facts if one.role in (role, ValueRole.NONE)]
    elif role is not ValueRole.LIMIT:
        for kind in (Decision, Money):
            yield [one for record in records if isinstance(record, kind) for one in record.facts]


def _sums(facts: Iterable[Fact]) -> Iterator[Amount]:
    amounts = {one.value for one in facts if isinstance(one.value, Amount) and one.value.value > 0}
    for larger, smaller in combinations(sorted(amounts, key=lambda one: -one.value)[:_MOST_AMOUNTS_TO_ADD], 2):
        currencies = larger.currencies or smaller.currencies
        yield from (Amount(larger.value + smaller.value, currencies), Amount(larger.value - smaller.value, currencies))
