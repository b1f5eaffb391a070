"""A draft's material, and whether the draft may be submitted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Requirement:
    key: str
    label: str
    may_follow: bool = True


@dataclass(frozen=True, slots=True)
class Upload:
    file_id: str
    name: str
    satisfies: str
    state: str
    left_out: bool = False


def material(requirements: Sequence[Requirement], uploads: Sequence[Upload]) -> dict[str, Any]:
    """The material fields of a draft receipt. They come from uploads alone: chat has no way in."""
    kept = [upload for upload in uploads if not upload.left_out]
    received, follow_up, scanning = [], [], []
    for requirement in requirements:
        own = [upload for upload in kept if upload.satisfies == requirement.key]
        arrived = [upload.name for upload in own if upload.state == "received"]
        if arrived:
            received.append({"requirement": requirement.label, "files": arrived})
        if any(upload.state == "processing" for upload in own):
            scanning.append(requirement.label)
        elif not arrived:
            follow_up.append({"requirement": requirement.label, "why": _why_missing(requirement, uploads)})
    return {
        "files": [
            {"file": one.name, "file_id": one.file_id, "state": one.state, "satisfies": one.satisfies} for one in kept
        ],
        "material_received": received,
        "follow_up_required": follow_up,
        "still_scanning": scanning,
        "required_attachment_state_known": not scanning,
    }


def _why_missing(requirement: Requirement, uploads: Sequence[Upload]) -> str:
    attempts = [upload for upload in uploads if upload.satisfies == requirement.key]
    if not attempts:
        return "not provided"
    return "left out" if attempts[-1].left_out else "upload failed"


def is_confirmed(*, version: int, confirmed_version: int | None) -> bool:
    """A confirmation holds for one exact version."""
    return confirmed_version == version


def obstacle(
    requirements: Sequence[Requirement], uploads: Sequence[Upload], *, version: int, confirmed_version: int | None
) -> str | None:
    """The first reason why the draft may not be submitted, or None."""
    present = material(requirements, uploads)
    missing = {row["requirement"] for row in present["follow_up_required"]}
    if present["still_scanning"]:
        return "attachment_state_unknown"
    if any(requirement.label in missing and not requirement.may_follow for requirement in requirements):
        return "required_material_missing"
    if confirmed_version is None:
        return "awaiting_confirmation"
    return None if is_confirmed(version=version, confirmed_version=confirmed_version) else "unconfirmed_report"
