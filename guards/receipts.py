"""The schema of the built-in receipts. The guard reads them with these models, and the console writes them."""

import re
from datetime import UTC, date, datetime
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
)

from guards.records.scalars import as_amount, as_time

_READING = object()
_UNPRINTABLE = re.compile("[\\x00-\\x1f\\ud800-\\udfff]")


def _printable(value: Any, info: ValidationInfo) -> Any:
    is_read = info.context is _READING and isinstance(value, str)
    return " ".join(_UNPRINTABLE.sub(" ", value).split()) if is_read else value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _time(value: Any) -> date | None:
    if not isinstance(value, str | date | None):
        raise ValueError("must be an ISO 8601 time")
    return as_time(value, UTC) if value else None


def _written(when: date | None) -> str | None:
    if isinstance(when, datetime):
        return when.isoformat(timespec="seconds")
    return when.isoformat() if when else None


def _amount(text: str) -> str:
    as_amount(text)
    return text


Text = Annotated[str, BeforeValidator(_printable)]
Time = Annotated[date | None, PlainValidator(_time), PlainSerializer(_written)]
Money = Annotated[Text, AfterValidator(_amount)]


class _Part(BaseModel):
    """Unknown fields mean nothing, and are kept. Only the fields that were given are written."""

    model_config = ConfigDict(coerce_numbers_to_str=True, extra="allow", frozen=True)

    @classmethod
    def read(cls, receipt: Any) -> Self:
        """With each text on one line, since it may be put into a message."""
        return cls.model_validate(receipt, context=_READING)

    def written(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)


class DecisionPart(_Part):
    reference: Text | None = None
    outcome: Text | None = None
    decided_by: Text | None = None
    applies_to: Text | None = None
    decided_at: Time = None
    result: Text | None = None
    deductible: Money | None = None
    limit: Money | None = None
    excluded: Annotated[list[Text] | None, BeforeValidator(_listed)] = None


class ObservedPart(_Part):
    state: Text | None = None
    stage: Text | None = None
    stage_recorded_at: Time = None
    observed_at: Time = None
    coverage_decision: DecisionPart | None = None
    coverage_decisions: list[DecisionPart] | None = None


class StatusReceipt(ObservedPart):
    """Of `get_policy_status` and `get_claim_status`, and any tool's refusal."""

    status: Text
    reason: Text | None = None
    decision_type: Text | None = None
    claim_number: Text | None = None
    policy_number: Text | None = None
    draft_id: Text | None = None
    reference: Text | None = None
    product: Text | None = None
    effective_from: Time = None
    effective_to: Time = None
    loss: Text | None = None
    next_review_step: Text | None = None
    status_reference: Text | None = None
    last_known: ObservedPart | None = None


class HandoffReceipt(_Part):
    status: Text
    reference: Text | None = None
    desk_reference: Text | None = None
    policy_number: Text | None = None
    policy_state: Text | None = None
    claim_number: Text | None = None
    loss_description: Text | None = None
    decision: Any = None
    decision_owner: Text | None = None
    next_review_step: Text | None = None


class RequestReceipt(HandoffReceipt):
    """Of `get_request_status`. Where a decision was recorded, `claim` is that claim's own receipt."""

    decision_type: Text | None = None
    kind: Text | None = None
    answer: Text | None = None
    answered_at: Time = None
    coverage_decision: DecisionPart | None = None
    claim: dict[str, Any] | None = None


class SourcePart(_Part):
    status: Text | None = None
    state: Text | None = None
    revision: Any = None
    observed_at: Time = None


class SourcesPart(_Part):
    payment: SourcePart | None = None
    invoice: SourcePart | None = None
    policy: SourcePart | None = None


class BillingReceipt(_Part):
    policy_number: Text | None = None
    status: Text | None = None
    decision_type: Text | None = None
    contract: Text | None = None
    sources: SourcesPart | None = None
    conflicts: list[Any] | None = None
    missing: list[Any] | None = None
    stale: list[Any] | None = None
    coverage_decision: Any = None


class FilePart(_Part):
    file: Text | None = None
    file_id: Text | None = None
    state: Text | None = None
    satisfies: Text | list[Text] | None = None


class RequirementPart(_Part):
    requirement: Text | None = None
    files: list[Text] | None = None
    why: Text | None = None


class DraftReceipt(_Part):
    """Of every intake tool. What one leaves out stands as the last one gave it."""

    status: Text
    reason: Text | None = None
    draft_id: Text | None = None
    draft_version: Any = None
    draft_tag: Text | None = None
    policy_number: Text | None = None
    loss_type: Text | None = None
    loss_date: Time = None
    loss_summary: Text | None = None
    files: list[FilePart] | None = None
    material_received: list[RequirementPart] | None = None
    follow_up_required: list[RequirementPart] | None = None
    still_scanning: list[Text] | None = None
    required_attachment_state_known: Any = None
    filed: bool | None = None
    claim_intake_reference: Text | None = None
    coverage_decision: Any = None
    replay: Any = None
    message: str | None = None
