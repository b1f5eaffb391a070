"""An old observation is given as old, with its date, and nothing is guessed from it."""

from collections.abc import Iterator
from functools import partial

from guards.facts import Claim, Policy, Record
from guards.findings import Objection
from guards.phrasing import day
from guards.reading.dates import Day, Period
from guards.reading.labels import STAGES, Label
from guards.reading.reader import Assertion, Reading
from guards.rules.base import objections
from guards.situation import Situation
from guards.subjects import claim_subjects, loss_subjects, policy_subjects


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    states, decisions = partial(_state_fault, reading), partial(_decision_fault, reading)
    yield from objections("stale", reading.asserted(*STAGES), situation, claim_subjects, states)
    yield from objections(
        "stale", reading.asserted(Label.POLICY_ACTIVE, Label.POLICY_INACTIVE), situation, policy_subjects, states
    )
    yield from objections(
        "stale", reading.asserted(Label.COVERED, Label.NOT_COVERED), situation, loss_subjects, decisions
    )
    if any(isinstance(record, Claim | Policy) and situation.is_stale(record) for record in situation.topic.records):
        for guess in reading.asserted(Label.GUESS):
            yield Objection(
                "stale", guess.span, "The last observation is too old to tell what has or has not happened since."
            )


def _state_fault(reading: Reading, assertion: Assertion, situation: Situation, record: Record | None) -> str | None:
    if record is None or not situation.is_stale(record):
        return None
    if Label.PAST not in assertion.qualifiers and not _is_dated(assertion, record):
        return f"This gives an old observation as the present status. {_last_observed(record)}"
    return _undated(reading, situation, record)


def _decision_fault(reading: Reading, _assertion: Assertion, situation: Situation, record: Record | None) -> str | None:
    is_old_decision = isinstance(record, Claim) and record.decision and situation.is_stale(record)
    return _undated(reading, situation, record) if record and is_old_decision else None


def _is_dated(assertion: Assertion, record: Record) -> bool:
    """Whether the sentence itself says "as of" the day of the observation."""
    return any(
        mention.role == "observed" and isinstance(mention.value, Day) and mention.value.fits(Day.of(record.observed_at))
        for mention in assertion.passage.mentions
        if record.observed_at
    )


def _undated(reading: Reading, situation: Situation, record: Record) -> str | None:
    recorded_at = record.stage_recorded_at if isinstance(record, Claim) and not record.decision else None
    for moment in filter(None, (record.observed_at, recorded_at)):
        age_in_hours = (situation.now - moment).total_seconds() / 3600
        for mention in reading.whole.mentions:
            match mention.value:
                case Day(day=int()) as stated if stated.fits(Day.of(moment)):
                    return None
                case Period(ago=True, unit_hours=24) as stated if abs(stated.hours - age_in_hours) <= 24:
                    return None
    return f"An old observation must be given with its date. {_last_observed(record)}"


def _last_observed(record: Record) -> str:
    return (
        f"{record.number} was last observed on {day(record.observed_at)}."
        if record.observed_at
        else f"{record.number} is out of date."
    )
