"""Drafts and submissions as receipts."""

from collections.abc import Mapping
from typing import Any

from guards import read_back
from guards.receipts import DraftReceipt
from harborconsole.intake.late_files import material_now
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
        version.read_back = read_back(receipt, templates)
        version.save(update_fields=["read_back"])
    return DraftReceipt(**receipt, message=version.read_back).written()


def submission_receipt(
    submission: Submission, *, if_filed: str = "succeeded", if_not: str = "pending", **fields: Any
) -> Receipt:
    filed = bool(submission.reference)
    receipt = {
        "status": if_filed if filed else if_not,
        "reason": "acknowledged" if filed else "submission_not_acknowledged",
        **identified(submission.version),
        **material_now(submission),
        "filed": filed,
        "claim_intake_reference": submission.reference or None,
        "coverage_decision": None,
    }
    return DraftReceipt.model_validate(receipt | fields).written()
