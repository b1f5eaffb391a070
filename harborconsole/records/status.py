"""The receipts of `get_policy_status` and `get_claim_status`."""

import hashlib
from datetime import datetime, timedelta
from typing import Any

from guards.phrasing import spoken
from guards.receipts import DecisionPart, StatusReceipt
from harborconsole.records.models import Claim, Decision, Observation, Policy, RecordType
from harborconsole.reviews.models import Queue
from harborconsole.reviews.problems import NewItem, open_item

Receipt = dict[str, Any]


def refusal(reason: str, **fields: Any) -> Receipt:
    return {"status": "blocked", "reason": reason, **fields}


def status_receipt(record: Policy | Claim, *, window: timedelta, now: datetime) -> Receipt:
    """Writes nothing, so that a preview can call it."""
    asked, seen = {f"{record.kind}_number": record.number}, record.current
    if seen and seen.is_stale(window, now):
        reason = f"stale_{record.kind}_status"
        return StatusReceipt.model_validate(refusal(reason, **asked, last_known=_observed(record, seen))).written()
    if seen is None or not _is_labelled(record, seen):
        return refusal("status_as_coverage", **asked)
    digest = hashlib.sha256(f"{record.number} {seen.pk or seen.observed_at}".encode()).hexdigest()[:8].upper()
    fields = {**asked, **_described(record), **_observed(record, seen)}
    return StatusReceipt(status="answered", **fields, status_reference=f"HC-ST-{now:%Y%m%d}-{digest}").written()


def ask_status(record: Policy | Claim, *, window: timedelta, now: datetime) -> Receipt:
    """As `status_receipt`, and what cannot be answered goes to a person."""
    receipt = status_receipt(record, window=window, now=now)
    if receipt["status"] == "answered":
        return receipt
    if "last_known" in receipt:
        title = (
            f"{record.kind.title()} {record} was last seen as {spoken(str(record.current))}, "
            "and that is too old to give"
        )
        queue, kind = Queue.STALE, f"stale_{record.kind}"
    else:
        title = f"{record.kind.title()} {record} has no record type, observation time or scope"
        queue, kind = Queue.REQUESTS, f"unlabelled_{record.kind}"
    problem = NewItem(
        queue=queue,
        kind=kind,
        subject_id=record.pk,
        title=title,
        party=record.account.party,
        reference=record.number,
        product=(record if isinstance(record, Policy) else record.policy).product,
    )
    open_item(problem, now=now, again="a customer asked again, and the record still cannot be given")
    return receipt


def _is_labelled(record: Policy | Claim, seen: Observation) -> bool:
    decision = record.decision if isinstance(record, Claim) else None
    scoped = decision.applies_to if decision else seen.record_type != RecordType.COVERAGE_DECISION
    return bool(seen.record_type and seen.observed_at and scoped)


def _described(record: Policy | Claim) -> Receipt:
    if isinstance(record, Policy):
        term = {"effective_from": record.effective_from, "effective_to": record.effective_to}
        return {"decision_type": "policy_status", "product": record.product, **term}
    return {
        "decision_type": "coverage_decision" if record.decision else "claim_progress",
        "policy_number": record.policy.number,
        "loss": record.loss,
        "next_review_step": record.current and record.current.next_step,
    }


def _observed(record: Policy | Claim, seen: Observation) -> Receipt:
    if isinstance(record, Policy):
        return {"state": seen.state, "observed_at": seen.observed_at, "coverage_decision": None}
    decisions = [decision_part(decision) for decision in record.standing_decisions()]
    return {
        "stage": seen.state,
        "stage_recorded_at": seen.state_since,
        "observed_at": seen.observed_at,
        "coverage_decision": decisions[0] if decisions else None,
        **({"coverage_decisions": decisions} if len(decisions) > 1 else {}),
    }


def decision_part(decision: Decision) -> DecisionPart:
    always = ("reference", "outcome", "decided_by", "applies_to", "decided_at")
    fields = {name: getattr(decision, name) for name in DecisionPart.model_fields}
    return DecisionPart(**{name: value for name, value in fields.items() if value or name in always})
