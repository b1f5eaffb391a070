"""The evidence at one moment, under one rulebook."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from guards.evidence import Evidence
from guards.freshness import is_stale
from guards.phrasing import day
from guards.records.known import Known
from guards.records.types import Record, Refusal
from guards.rulebook import Rulebook


@dataclass(frozen=True)
class Situation:
    evidence: Evidence
    now: datetime
    rulebook: Rulebook

    @cached_property
    def known(self) -> Known:
        return self.evidence.under(self.rulebook.profile)

    def local_day(self, when: date | None) -> str:
        """In words, in the profile's time zone."""
        return day(when.astimezone(self.rulebook.profile.zone) if isinstance(when, datetime) else when)

    def is_stale(self, record: Record) -> bool:
        if record.refusal is Refusal.STALE:
            return True
        return bool(record.window) and is_stale(
            record.observed_at, window=self.rulebook.window(record.window), now=self.now
        )
