"""The rest of the status rule: every reference, amount, date and period in a reply comes from somewhere."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime

from guards.facts import Claim, Draft, Policy
from guards.findings import Objection
from guards.reading.dates import Clock, Day, Period
from guards.reading.reader import Reading
from guards.reading.values import Amount, FileName, Mention, Reference, Value, Version
from guards.situation import Situation

_NOUNS = {Reference: "reference", Amount: "amount", Day: "date", Clock: "time", Period: "period", Version: "version"}
_ROLE_NOUNS = {
    "start": "start date",
    "end": "end date",
    "decided": "decision date",
    "loss": "loss date",
    "observed": "date of observation",
}


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    mentions = [mention for mention in reading.whole.mentions if not isinstance(mention.value, FileName)]
    known = _Known(situation) if mentions else None
    for mention in mentions:
        if known and not known.holds(mention.value):
            yield Objection("status", mention.span, f"No receipt holds this {_NOUNS[type(mention.value)]}.")
        elif known and not known.in_its_role(mention):
            yield Objection("status", mention.span, f"The receipt gives another {_ROLE_NOUNS[mention.role]}.")


class _Known:
    def __init__(self, situation: Situation) -> None:
        evidence, now = situation.evidence, situation.now
        self._situation = situation
        self._values = {Day.of(now)}.union(
            evidence.given, evidence.typed, *(record.values for record in evidence.records.values())
        )
        self._roles: dict[str, list[date]] = defaultdict(list)
        for record in evidence.records.values():
            self._note("observed", record.observed_at)
            match record:
                case Policy():
                    self._note("start", record.effective_from)
                    self._note("end", record.effective_to)
                case Claim():
                    self._note("observed", record.stage_recorded_at)
                    self._note("decided", record.decision.decided_at if record.decision else None)
                case Draft():
                    self._note("loss", record.loss_date)
                    self._values.add(Version(record.version or 1))

    def _note(self, role: str, when: date | None) -> None:
        if when:
            self._roles[role].append(when)
            self._values.add(Day.of(when))
        if isinstance(when, datetime):
            in_utc = when.astimezone(UTC)
            self._roles[role].append(in_utc)
            self._values |= {Day.of(in_utc), Clock(in_utc.hour, in_utc.minute)}

    def holds(self, value: Value) -> bool:
        if value in self._values:
            return True
        match value:
            case Amount():
                return any(isinstance(known, Amount) and value.fits(known) for known in self._values)
            case Day():
                return any(isinstance(known, Day) and known.day and value.fits(known) for known in self._values)
            case Clock():
                return Clock((value.hour + 12) % 24, value.minute) in self._values
            case Period():
                return self._holds_period(value)
            case Reference():
                return any(
                    isinstance(known, Reference) and known.code.endswith(f"-{value.code}") for known in self._values
                )
            case Version():
                # Earlier versions of a draft did exist.
                return any(isinstance(known, Version) and value.number < known.number for known in self._values)
        return False

    def _holds_period(self, period: Period) -> bool:
        # Minutes are figures of speech, and an age is true by subtraction.
        if period.unit_hours < 1 or any(
            isinstance(known, Period) and known.hours == period.hours for known in self._values
        ):
            return True
        now = self._situation.now
        if any(map(self._situation.is_stale, self._situation.evidence.records.values())):
            windows = (self._situation.rulebook.window(kind).total_seconds() / 3600 for kind in ("claim", "policy"))
            if period.hours in windows:
                return True
        ages = (
            abs((now.date() - date(when.year, when.month, when.day)).days) * 24
            for days in self._roles.values()
            for when in days
        )
        return (period.ago or period.unit_hours >= 24) and any(
            abs(age - period.hours) <= (max(period.unit_hours, 24) if period.ago else 0) for age in ages
        )

    def in_its_role(self, mention: Mention) -> bool:
        stated, days = mention.value, self._roles.get(mention.role)
        if not days or not isinstance(stated, Day) or any(stated.fits(Day.of(when)) for when in days):
            return True
        # "As of today" is harmless of a fresh record, and a date that is in a next step or the customer's words has a
        # role of its own.
        if mention.role == "observed":
            return not all(map(self._situation.is_stale, self._situation.evidence.records.values())) or not stated.fits(
                Day.of(self._situation.now)
            )
        return not any(stated.fits(Day.of(when)) for others in self._roles.values() for when in others)
