"""What receipts establish, as typed records."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum

from guards.reading.values import Value


class Refusal(StrEnum):
    NOT_FOUND = "wrong_policy_subject"
    CONFLICTED = "conflicted_revision"
    STALE = "stale"
    UNLABELLED = "status_as_coverage"
    UNREADABLE = "unreadable"
    WITHHELD = "withheld"


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    number: str
    values: frozenset[Value] = frozenset()
    refusal: Refusal | None = None
    observed_at: datetime | None = None

    @property
    def key(self) -> str:
        """Records with one key replace each other."""
        return self.number

    @property
    def names(self) -> set[str]:
        """The references by which a reply may point to this record."""
        return {self.number}


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy(Record):
    product: str = ""
    state: str = ""
    effective_from: date | None = None
    effective_to: date | None = None
    reference: str = ""
    from_billing: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    reference: str
    outcome: str
    applies_to: str
    decided_by: str = ""
    decided_at: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim(Record):
    loss: str = ""
    stage: str = ""
    stage_recorded_at: datetime | None = None
    next_step: str = ""
    reference: str = ""
    decision: Decision | None = None

    @property
    def names(self) -> set[str]:
        return {self.number, self.decision.reference} if self.decision else {self.number}


class Filing(StrEnum):
    DRAFT = "draft"
    PENDING = "pending"
    FILED = "filed"


@dataclass(frozen=True, slots=True)
class Item:
    """A file, or a requirement that has none. `state` is received, processing, or why it is still needed."""

    requirement: str
    state: str
    file: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft(Record):
    filing: Filing = Filing.DRAFT
    version: int | None = None
    intake_reference: str = ""
    policy_number: str = ""
    loss_type: str = ""
    loss_summary: str = ""
    loss_date: date | None = None
    requirements: tuple[Item, ...] = ()
    files: tuple[Item, ...] = ()
    awaits_confirmation: bool = False

    @property
    def names(self) -> set[str]:
        return {self.number, self.intake_reference} - {""}


@dataclass(frozen=True, slots=True)
class Source:
    state: str
    observed_at: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Billing(Record):
    """A billing report. A source that the report gives as unknown is absent from `sources`."""

    sources: Mapping[str, Source] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return f"billing {self.number}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Handoff(Record):
    is_callback: bool = False
    loss: str = ""
    next_step: str = ""
