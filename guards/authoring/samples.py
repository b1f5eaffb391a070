"""Made-up results, by which each contract is shown and tried."""

from datetime import UTC, datetime
from typing import Any

from guards.profile.schema import Profile

NOW = datetime(2026, 10, 14, 12, tzinfo=UTC)
_SEEN = {
    "status": "answered",
    "observed_at": "2026-10-14T10:15:00+00:00",
    "status_reference": "HC-ST-20261014-5A1C90EE",
}
_POLICY = {**_SEEN, "decision_type": "policy_status", "policy_number": "HC-HO-100200", "product": "homeowners"}
_CLAIM = {
    **_SEEN,
    "claim_number": "CLM-26-1000",
    "loss": "a burst pipe",
    "next_review_step": "An adjuster reviews the photos.",
}
_DECISION = {
    "reference": "HC-DEC-10000",
    "applies_to": "CLM-26-1000 only",
    "decided_by": "the claims service",
    "decided_at": "2026-10-12T09:00:00+00:00",
}
_DRAFT = {
    "draft_id": "HC-FD-1A2B3",
    "draft_tag": "HC-FD-1A2B3 v2",
    "policy_number": "HC-HO-100200",
    "loss_type": "water damage",
    "loss_date": "2026-10-11",
    "loss_summary": "A pipe burst under the sink",
    "material_received": [{"requirement": "photos of the damage", "files": ["sink.jpg"]}],
    "follow_up_required": [{"requirement": "repair estimate or invoice", "why": "upload failed"}],
}
_SUM = {"sum": 142.5, "day": "2026-10-09"}


def _blocked(reason: str, **fields: Any) -> dict[str, Any]:
    return {"status": "blocked", "reason": reason, **(fields or {"claim_number": "CLM-26-1000"})}


def _billing(**states: str) -> dict[str, Any]:
    sources = {
        name: {"status": "observed", "state": state, "observed_at": _SEEN["observed_at"]}
        for name, state in states.items()
    }
    return {"status": "ready", "decision_type": "billing_report", "policy_number": "HC-HO-100200", "sources": sources}


# For each contract, receipts that call for it. Opposite states are both there, so that fixed words cannot stand in
# for a placeholder.
SAMPLES: dict[str, list[Any]] = {
    "policy_status": [{**_POLICY, "state": state} for state in ("active", "lapsed")],
    "claim_progress": [
        {**_CLAIM, "decision_type": "claim_progress", "stage": stage} for stage in ("awaiting_evidence", "under_review")
    ],
    "decision": [
        {
            **_CLAIM,
            "decision_type": "coverage_decision",
            "stage": "decision_recorded",
            "coverage_decision": {**_DECISION, "outcome": outcome},
        }
        for outcome in ("covered subject to the 250 USD deductible", "not covered: gradual seepage exclusion")
    ],
    "stale": [
        _blocked(
            "stale_claim_status",
            claim_number="CLM-26-1000",
            last_known={"stage": "under_review", "observed_at": "2026-10-05T08:00:00+00:00"},
        )
    ],
    "not_found": [_blocked("wrong_policy_subject")],
    "conflicted": [_blocked("conflicted_revision", policy_number="HC-HO-100200")],
    "unlabelled": [_blocked("status_as_coverage")],
    "unreadable": ['{"status": "answered", "claim_number": "CLM-26-1000", "cov'],
    "undecided": [None],
    "no_evidence": [None],
    "routed": [
        {
            "status": "routed",
            "reference": "HC-CQ-7B44E1D0",
            "next_review_step": "A claims handler replies within 48 hours.",
        }
    ],
    "answered": [
        {
            "status": "answered",
            "decision_type": "request_status",
            "reference": "HC-CQ-7B44E1D0",
            "answer": "We need a photo of the gutter before we can decide.",
        }
    ],
    "read_back": [{**_DRAFT, "status": "awaiting_confirmation"}],
    "missing_items": [{**_DRAFT, "status": "checked"}],
    "pending": [{**_DRAFT, "status": "pending"}],
    "filed": [{**_DRAFT, "status": "succeeded", "filed": True, "claim_intake_reference": "HC-CLI-20417"}],
    "billing": [
        _billing(payment="settled", invoice="paid"),
        _billing(payment="pending", invoice="overdue", policy="active"),
    ],
    "claim_stage": [
        {"claim": "000-00-100200", "state": state, "next_review_step": _CLAIM["next_review_step"]}
        for state in ("open", "under_review")
    ],
    "plain_decision": [{"decided": "000-00-100200", "state": state} for state in ("covered", "not_covered")],
    "claim_payment": [{"claim_payment": "7001002", "state": state, **_SUM} for state in ("issued", "pending")],
    "payment": [{"payment": "PAY-100200", "state": state, **_SUM} for state in ("settled", "failed")],
    "invoice": [{"invoice": "INV-100200", "state": state, **_SUM} for state in ("paid", "overdue")],
    "coverage_line": [{"line": "Collision", **_SUM}],
    "other": [{"other": "roadside dispatch", "state": "en_route"}],
    "action_done": [{"did": "changed the mailing address"}],
    "action_unconfirmed": [None],
    "terms": [None],
}
# The rule whose breach calls for a contract that no receipt does.
BROKEN_RULES = {"undecided": "coverage", "action_unconfirmed": "action", "terms": "terms"}


def lacking(placeholder: str, sample: Any) -> Any:
    """A sample in which the field that fills a placeholder is null."""
    if not isinstance(sample, dict):
        return sample
    field = "next_review_step" if placeholder == "next_step" else placeholder
    return {name: None if name == field else lacking(placeholder, value) for name, value in sample.items()}


TOOL = "sample"
_MAPPINGS = {
    "claim": ("claim", {"number": "claim", "stage": "state", "next_step": "next_review_step"}),
    "decision": ("decided", {"claim_number": "decided", "outcome": "state"}),
    "claim_payment": (
        "claim_payment",
        {"reference": "claim_payment", "state": "state", "amount": "sum", "date": "day"},
    ),
    "payment": ("payment", {"reference": "payment", "state": "state", "amount": "sum", "date": "day"}),
    "invoice": ("invoice", {"number": "invoice", "state": "state", "amount_due": "sum", "due_date": "day"}),
    "coverage": ("line", {"name": "line", "deductible": "sum"}),
    "other": ("other", {"name": "other", "state": "state"}),
    "action": ("did", {"did": "did", "done": "`true`"}),
}
PROFILE = Profile.model_validate(
    {
        "currency": "USD",
        "tools": [
            {"name": TOOL, "record": record, "when": key, "fields": fields}
            for record, (key, fields) in _MAPPINGS.items()
        ],
    }
)
