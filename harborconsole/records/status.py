"""The receipts of `get_policy_status` and `get_claim_status`."""

import hashlib
from datetime import date, datetime, timedelta
from typing import Any

from guards.phrasing import spoken
from harborconsole.records.models import Claim, Decision, Observation, Policy, RecordType
from harborconsole.reviews.models import Queue
from harborconsole.reviews.problems import Problem, open_item

Receipt = dict[str, Any]


def refusal(reason: str, **fields: Any) -> Receipt:
    return {"status": "blocked", "reason": reason, **fields}


def status_receipt(record: Policy | Claim, *, window: timedelta, now: datetime) -> Receipt:
    """Writes nothing, so that a preview can call it."""
    asked, seen = {f"{record.kind}_number": record.number}, record.current
    if seen and seen.is_stale(window, now):
        return refusal(f"stale_{record.kind}_status", **asked, last_known=_observed(record, seen))
    if seen is None or not _is_labelled(record, seen):
        return refusal("status_as_coverage", **asked)
    digest = hashlib.sha256(f"{record.number} {seen.pk}".encode()).hexdigest()[:8].upper()
    return {
        "status": "answered",
        **asked,
        **_described(record),
        **_observed(record, seen),
        "status_reference": f"HC-ST-{now:%Y%m%d}-{digest}",
    }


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
    problem = Problem(
        queue=queue, kind=kind, subject_id=record.pk, title=title, party=record.account.party, reference=record.number
    )
    open_item(problem, now=now, again="a customer asked again, and the record still cannot be given")
    return receipt


def _is_labelled(record: Policy | Claim, seen: Observation) -> bool:
    decision = record.decision if isinstance(record, Claim) else None
    scoped = decision.applies_to if decision else seen.record_type != RecordType.COVERAGE_DECISION
    return bool(seen.record_type and seen.observed_at and scoped)


def _described(record: Policy | Claim) -> Receipt:
    if isinstance(record, Policy):
        term = {"effective_from": _iso(record.effective_from), "effective_to": _iso(record.effective_to)}
        return {"decision_type": "policy_status", "product": record.product, **term}
    return {
        "decision_type": "coverage_decision" if record.decision else "claim_progress",
        "policy_number": record.policy.number,
        "loss": record.loss,
        "next_review_step": record.current and record.current.next_step,
    }


def _observed(record: Policy | Claim, seen: Observation) -> Receipt:
    if isinstance(record, Policy):
        return {"state": seen.state, "observed_at": _iso(seen.observed_at), "coverage_decision": None}
    return {
        "stage": seen.state,
        "stage_recorded_at": _iso(seen.state_since),
        "observed_at": _iso(seen.observed_at),
        "coverage_decision": record.decision and _decision(record.decision),
    }


def _decision(decision: Decision) -> Receipt:
    fields = {name: getattr(decision, name) for name in ("reference", "outcome", "decided_by", "applies_to")}
    return {**fields, "decided_at": _iso(decision.decided_at)}


def _iso(when: date | None) -> str | None:
    if isinstance(when, datetime):
        return when.isoformat(timespec="seconds")
    return when.isoformat() if when else None
