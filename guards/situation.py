"""The evidence at one moment, under one rulebook."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from guards.evidence import Evidence
from guards.facts import Billing, Claim, Policy, Record, Refusal
from guards.rulebook import Rulebook
from guards.topic import Topic, topic_of


@dataclass(frozen=True)
class Situation:
    evidence: Evidence
    now: datetime
    rulebook: Rulebook

    @cached_property
    def topic(self) -> Topic:
        return topic_of(self.evidence)

    def is_stale(self, record: Record) -> bool:
        record_type = "claim"
        if isinstance(record, Policy):
            record_type = "billing_policy" if record.from_billing else "policy"
        return record.refusal is Refusal.STALE or self._too_old(record.observed_at, record_type)

    def billing_state(self, report: Billing, source: str) -> str:
        """The source's state, or "" where it is unknown or has aged past its window."""
        observed = report.sources.get(source)
        return observed.state if observed and not self._too_old(observed.observed_at, f"billing_{source}") else ""

    def decided_claims(self) -> list[Claim]:
        return [claim for claim in self.evidence.all(Claim) if claim.decision]

    def _too_old(self, observed_at: datetime | None, record_type: str) -> bool:
        return observed_at is not None and self.now - observed_at > self.rulebook.window(record_type)
