"""Receipts as they travel: JSON text."""

import json
from datetime import UTC, datetime, timedelta

from guards import Evidence

NOW = datetime(2026, 10, 14, 12, tzinfo=UTC)


def hours_ago(hours):
    return (NOW - timedelta(hours=hours)).isoformat()


def policy(state="active", **fields):
    return json.dumps(
        {
            "status": "answered",
            "decision_type": "policy_status",
            "policy_number": "HC-HO-440120",
            "product": "homeowners",
            "state": state,
            "effective_from": "2026-03-01",
            "effective_to": "2027-02-28",
            "observed_at": hours_ago(2),
            "status_reference": "HC-ST-20261014-83E588C7",
            "coverage_decision": None,
        }
        | fields
    )


def claim(stage="awaiting_evidence", **fields):
    return json.dumps(
        {
            "status": "answered",
            "decision_type": "claim_progress",
            "claim_number": "CLM-24-0871",
            "policy_number": "HC-HO-440120",
            "loss": "burst kitchen pipe",
            "stage": stage,
            "stage_recorded_at": hours_ago(100),
            "observed_at": hours_ago(2),
            "next_review_step": "The adjuster is waiting for the plumber's invoice.",
            "coverage_decision": None,
        }
        | fields
    )


def decided(outcome="covered subject to the 500 USD collision deductible", **fields):
    decision = {
        "reference": "HC-DEC-50412",
        "outcome": outcome,
        "decided_at": "2026-09-24T16:30:00+00:00",
        "applies_to": "CLM-24-0913 only",
    }
    return claim(
        "decision_recorded",
        decision_type="coverage_decision",
        claim_number="CLM-24-0913",
        policy_number="HC-AU-118832",
        loss="rear-end collision",
        next_review_step="Payment is issued once the repair estimate is approved.",
        coverage_decision=decision,
        **fields,
    )


def refused(reason, **fields):
    return json.dumps({"status": "blocked", "reason": reason, **(fields or {"claim_number": "CLM-24-0977"})})


def stale(stage="under_review", **known):
    return refused(
        "stale_claim_status",
        claim_number="CLM-24-0952",
        last_known={"stage": stage, "observed_at": "2026-10-05T08:00:00+00:00", **known},
    )


def routed():
    return json.dumps(
        {
            "status": "routed",
            "reference": "HC-CQ-4534F101",
            "loss_description": "a tree fell on my shed",
            "decision": None,
        }
    )


def billing(**states):
    unknown = {"status": "investigate", "state": "unknown"}
    sources = {
        name: {"status": "observed", "state": states[name], "revision": 4, "observed_at": hours_ago(3)}
        if states.get(name)
        else unknown
        for name in ("payment", "invoice", "policy")
    }
    return json.dumps(
        {
            "status": "investigate",
            "decision_type": "billing_report",
            "policy_number": "HC-HO-440120",
            "sources": sources,
        }
    )


def draft(status="checked", photos="received", quote="failed", **fields):
    from guards.material import Requirement, Upload, material

    required = [
        Requirement("damage_photos", "photos of the damage"),
        Requirement("repair_estimate", "repair estimate or invoice"),
    ]
    uploads = [Upload("1", "floor.jpg", "damage_photos", photos), Upload("2", "quote.pdf", "repair_estimate", quote)]
    loss = {
        "policy_number": "HC-HO-440120",
        "loss_type": "water damage",
        "loss_date": "2026-10-11",
        "loss_summary": "A hose burst",
    }
    identity = {"status": status, "draft_id": "HC-FD-DC3CD", "draft_tag": "HC-FD-DC3CD v1", "filed": False}
    return json.dumps(identity | loss | material(required, [upload for upload in uploads if upload.state]) | fields)


def filed(**fields):
    return draft("succeeded", filed=True, claim_intake_reference="HC-CLI-29183", **fields)


def evidence(question, *results):
    known = Evidence().heard(question)
    for result in results:
        known = known.received("a_tool", result)
    return known
