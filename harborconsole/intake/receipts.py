"""Drafts and submissions as receipts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from guards.facts import Draft
from guards.fallback import draft_message
from guards.receipts import read_receipt
from harborconsole.intake.models import Submission, Version

Receipt = dict[str, Any]


def identified(version: Version) -> Receipt:
    return {
        "draft_id": version.draft.number,
        "draft_version": version.number,
        "draft_tag": str(version),
        **version.content,
    }


def draft_receipt(version: Version, templates: Mapping[str, str], *, status: str, **fields: Any) -> Receipt:
    receipt = {"status": status, **fields, **identified(version), "filed": False}
    if not version.read_back:
        (draft,) = (
            record for record in read_receipt("", {**receipt, "status": "drafted"}, {}) if isinstance(record, Draft)
        )
        version.read_back = draft_message(replace(draft, awaits_confirmation=True), templates)
        version.save(update_fields=["read_back"])
    return {**receipt, "message": version.read_back}


def submission_receipt(
    submission: Submission, *, if_filed: str = "succeeded", if_not: str = "pending", **fields: Any
) -> Receipt:
    filed = bool(submission.reference)
    return {
        "status": if_filed if filed else if_not,
        "reason": "acknowledged" if filed else "submission_not_acknowledged",
        **identified(submission.version),
        "filed": filed,
        "claim_intake_reference": submission.reference or None,
        "coverage_decision": None,
        **fields,
    }
