"""What may be written to the records. The API and the spreadsheet import both validate with these."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    Field,
    StringConstraints,
    model_validator,
)

from guards.phrasing import money
from guards.records import as_amount
from harborconsole.core.errors import RefusedError

# Senders' clocks are never exactly ours.
CLOCK_SKEW = timedelta(seconds=30)
# Each part between slashes starts with a letter or digit, so that a number can stand in an address.
_NUMBER = "[A-Za-z0-9](?:[A-Za-z0-9._-]|/[A-Za-z0-9])*"


def _number(value: str) -> str:
    if not re.fullmatch(_NUMBER, value):
        raise ValueError("must start with a letter or digit, and hold only A to Z, digits and . _ - /")
    return value.upper()


def _code(value: Any) -> Any:
    return "_".join(value.lower().split()) if isinstance(value, str) else value


def _written_out(value: Any) -> Any:
    if isinstance(value, int | float) or (isinstance(value, str) and "-" not in value[1:]):
        raise ValueError("must be written in ISO 8601, as in 2026-09-24 or 2026-09-24T10:15:00+00:00")
    return value


def _in_utc(value: datetime) -> datetime:
    if not 1970 <= value.year <= 2999:
        raise ValueError("must be between the years 1970 and 2999")
    return value.astimezone(UTC)


def _listed(value: Any) -> Any:
    return [one for one in value.split(";") if one.strip()] if isinstance(value, str) else value or []


def _money(value: float | str) -> str:
    if str(value).lstrip().startswith("-"):
        raise ValueError("must not be negative")
    written = money(as_amount(value)) if isinstance(value, float) else value.strip()
    as_amount(written)
    return written


Money = Annotated[
    Annotated[float, Field(strict=True, le=10**12)] | Annotated[str, StringConstraints(max_length=40)],
    AfterValidator(_money),
]
Number = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=80),
    Field(json_schema_extra={"pattern": f"^{_NUMBER}$"}),
    AfterValidator(_number),
]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
Code = Annotated[str, StringConstraints(min_length=1, max_length=80), BeforeValidator(_code)]
Time = Annotated[AwareDatetime, BeforeValidator(_written_out), AfterValidator(_in_utc)]
Day = Annotated[date, BeforeValidator(_written_out)]
PolicyState = Annotated[Literal["active", "lapsed", "cancelled", "expired", "suspended"], BeforeValidator(_code)]
POLICY_STATES: tuple[str, ...] = get_args(get_args(PolicyState)[0])


def require_past(field: str, moment: datetime | None, now: datetime) -> None:
    if moment and moment > now + CLOCK_SKEW:
        raise RefusedError(field, f"{moment.isoformat()} is in the future.")


class AccountIn(BaseModel):
    account: Number
    name: Name


class PolicyObservationIn(BaseModel):
    state: PolicyState
    observed_at: Time | None
    record_type: Annotated[Literal["policy_status"] | None, BeforeValidator(_code)] = "policy_status"
    source: Name | None = None


class ClaimObservationIn(BaseModel):
    stage: Code
    observed_at: Time | None
    stage_recorded_at: Time | None = None
    next_review_step: Sentence | None = None
    record_type: Annotated[Literal["claim_progress", "coverage_decision"] | None, BeforeValidator(_code)] = (
        "claim_progress"
    )
    source: Name | None = None


class PolicyIn(PolicyObservationIn):
    account: Number
    policy_number: Number
    product: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=80)]
    effective_from: Day | None = None
    effective_to: Day | None = None

    @model_validator(mode="after")
    def _term_runs_forwards(self) -> Self:
        if self.effective_from and self.effective_to and self.effective_to < self.effective_from:
            raise ValueError("effective_to is before effective_from")
        return self


class ClaimIn(ClaimObservationIn):
    claim_number: Number
    policy_number: Number
    loss: Sentence
    account: Number | None = None


class DecisionIn(BaseModel):
    outcome: Sentence
    applies_to: Name
    reference: Number | None = None
    decided_by: Name | None = None
    decided_at: Time | None = None
    result: Annotated[Literal["covered", "partly_covered", "not_covered"] | None, BeforeValidator(_code)] = None
    deductible: Money | None = None
    limit: Money | None = None
    excluded: Annotated[list[Name], BeforeValidator(_listed), Field(max_length=50)] = []
    additional: bool = Field(default=False, description="Keep the claim's main decision, and stand beside it.")


class ClaimDecisionIn(DecisionIn):
    """A row of a spreadsheet. Its reference tells it from a decision that is already stored."""

    claim_number: Number
    reference: Number
