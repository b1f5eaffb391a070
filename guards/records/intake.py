"""Read the built-in intake receipts. They are partial: what one leaves out stands as the last one gave it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from guards.english.references import code_of
from guards.english.roles import ValueRole
from guards.english.states import MaterialState
from guards.english.values import DraftVersion
from guards.receipts import DraftReceipt
from guards.records.facts import fact, facts_in, numbered
from guards.records.types import Draft, Filing, Material, Record

TOOLS = (
    "start_claim_draft",
    "update_claim_draft",
    "check_attachments",
    "submit_claim_report",
    "check_claim_submission",
)

# Other services have drafts too, so a claim's draft also has one of these.
_OWN_FIELDS = {"draft_tag", "loss_type", "filed", "claim_intake_reference", "material_received", "still_scanning"}
_TAG = re.compile(r"(?:^|\b[Dd]raft )(?P<number>[\w./-]{1,80}) v(?P<version>\d{1,9})\b")
_FILING = {
    "succeeded": Filing.FILED,
    "acknowledged": Filing.FILED,
    "filed": Filing.FILED,
    "pending": Filing.PENDING,
    "unknown": Filing.PENDING,
    "not_submitted": Filing.DRAFT,
}
_FILE_STATES = {"received": MaterialState.RECEIVED, "processing": MaterialState.SCANNING}


def read_draft(tool: str, raw: Mapping[str, Any], known: Mapping[str, Record]) -> Iterator[Draft]:
    tag = _TAG.search(str(raw.get("draft_tag") or raw.get("message") or ""))
    number = str(raw.get("draft_id") or (tag["number"] if tag else raw.get("claim_intake_reference") or "")).upper()
    before = next((one for one in known.values() if isinstance(one, Draft) and code_of(number) in one.names), None)
    if not number or not (before or tag or tool in TOOLS or raw.keys() & _OWN_FIELDS):
        return
    receipt, before = DraftReceipt.read(raw), before or Draft(number=number)
    whole = receipt.material_received is not None
    draft = replace(
        before,
        filing=_filing(receipt, before),
        version=int(tag["version"]) if tag else before.version,
        intake_reference=(receipt.claim_intake_reference or before.intake_reference).upper(),
        policy_number=receipt.policy_number or before.policy_number,
        loss_type=receipt.loss_type or before.loss_type,
        loss_summary=receipt.loss_summary or before.loss_summary,
        loss_date=receipt.loss_date or before.loss_date,
        requirements=tuple(_requirements(receipt)) if whole else before.requirements,
        files=_files(receipt, before),
        awaits_confirmation=receipt.status == "awaiting_confirmation" or receipt.reason == "unconfirmed_report",
    )
    facts = numbered(draft.number, "draft") | numbered(draft.intake_reference, "claim")
    facts |= (
        numbered(draft.policy_number, "policy")
        | fact(draft.loss_date, ValueRole.LOSS)
        | fact(DraftVersion(draft.version or 1))
    )
    kept = frozenset() if whole else frozenset(one for one in before.facts if one.role is not ValueRole.LOSS)
    yield replace(draft, facts=facts | kept | facts_in({**raw, "loss_date": None}))


def _filing(receipt: DraftReceipt, before: Draft) -> Filing:
    filing = _FILING.get(receipt.status, Filing.FILED if receipt.filed else before.filing)
    acknowledged = receipt.filed is not False and (receipt.claim_intake_reference or before.intake_reference)
    return Filing.PENDING if filing is Filing.FILED and not acknowledged else filing


def _requirements(receipt: DraftReceipt) -> Iterator[Material]:
    yield from (Material(row.requirement or "", MaterialState.RECEIVED) for row in receipt.material_received or ())
    for row in receipt.follow_up_required or ():
        yield Material(row.requirement or "", MaterialState.MISSING, row.why or "not provided")
    yield from (Material(requirement, MaterialState.SCANNING) for requirement in receipt.still_scanning or ())


def _files(receipt: DraftReceipt, before: Draft) -> tuple[Material, ...]:
    if receipt.files is not None:
        return tuple(
            Material(
                (" ".join(row.satisfies) if isinstance(row.satisfies, list) else row.satisfies or "").replace("_", " "),
                _FILE_STATES.get(row.state or "", MaterialState.MISSING),
                "upload failed" if row.state == "failed" else row.state or "",
                row.file or "",
            )
            for row in receipt.files
        )
    received = {
        name: Material(row.requirement or "", MaterialState.RECEIVED, file=name)
        for row in receipt.material_received or ()
        for name in row.files or ()
    }
    return tuple(({item.file: item for item in before.files} | received).values())
