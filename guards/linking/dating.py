"""Whether a reply says when a record was observed."""

from datetime import datetime

from guards.english import cues
from guards.english.dates import Day
from guards.english.roles import ValueRole
from guards.english.times import HOURS_IN, Period
from guards.english.values import fits_any
from guards.linking.subjects import Sides
from guards.reading.labels import Label
from guards.reading.phrases import Assertion
from guards.records.types import Claim, Record

_DAY = HOURS_IN["day"]


def days_of(moment: datetime, sides: Sides) -> set[Day]:
    return {Day.of(moment), *(Day.of(moment.astimezone(zone)) for zone in sides.zones)}


def is_dated(record: Record | None, sides: Sides) -> bool:
    """By its day, or by its age to within a day."""
    recorded_at = record.stage_recorded_at if isinstance(record, Claim) else None
    for moment in filter(None, (record.observed_at if record else None, recorded_at)):
        age_in_hours = (sides.situation.now - moment).total_seconds() / 3600
        for mention in sides.reading.whole.mentions:
            match mention.value:
                case Day() as day if (day.day or (day.weekday is not None and age_in_hours < HOURS_IN["week"])) and any(
                    map(day.fits, days_of(moment, sides))
                ):
                    return True
                case Period(ago=True) as age if age.unit_hours <= _DAY and abs(age.hours - age_in_hours) <= _DAY:
                    return True
    return False


def qualifiers_of(assertion: Assertion, record: Record | None, sides: Sides) -> frozenset[Label]:
    """Words that are dated to an old observation are about the past, whatever their tense."""
    if not (record and record.observed_at and sides.situation.is_stale(record)) or assertion.phrase.words & cues.NOW:
        return assertion.qualifiers
    dates = (
        mention.value
        for phrase in (assertion.phrase, *assertion.earlier_in_sentence)
        for mention in phrase.mentions
        if isinstance(mention.value, Day) and (mention.role is ValueRole.OBSERVED or phrase.words & cues.WAS)
    )
    is_as_of = any(fits_any(date, days_of(record.observed_at, sides)) for date in dates)
    return assertion.qualifiers | {Label.PAST} if is_as_of else assertion.qualifiers
