"""What a preview is judged against, and the controls that vary it. Nothing here writes."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from guards import Evidence, material, records
from guards.transcripts import Event, Heard, Returned, Said, fold, json_values, read_messages
from harborconsole.billing.policy_state import as_last_observed
from harborconsole.billing.reports import billing_report, has_policy_conflict
from harborconsole.conversations import transcript
from harborconsole.conversations.models import Turn
from harborconsole.conversations.rules import InForce
from harborconsole.core.errors import RefusedError
from harborconsole.intake.models import Document, Draft
from harborconsole.intake.receipts import identified, submission_receipt
from harborconsole.records.models import Claim, Policy
from harborconsole.records.status import refusal, status_receipt
from harborconsole.studio.models import Case
from harborconsole.studio.snapshots import Snapshot

FILE_STATES = {"received": "Received", "processing": "Scanning", "failed": "Failed", "absent": "Absent"}
_UNKNOWN = {"status": "investigate", "state": "unknown"}


@dataclass(frozen=True, slots=True)
class Scene:
    events: tuple[Event, ...]
    now: datetime

    @property
    def evidence(self) -> Evidence:
        return fold(self.events)

    @property
    def question(self) -> str:
        return next((event.text for event in reversed(self.events) if isinstance(event, Heard)), "")

    def receipts(self) -> Iterator[Mapping[str, Any]]:
        results = (event.result for event in self.events if isinstance(event, Returned))
        return (receipt for result in results for receipt in records.decoded(result) if isinstance(receipt, Mapping))

    def as_messages(self, reply: str) -> list[dict[str, object]]:
        return [*transcript.as_messages(self.events), {"role": "assistant", "content": reply}]


def of_turn(turn: Turn) -> Scene:
    return Scene(tuple(entry.event for entry in transcript.entries_before(turn)), turn.at)


def of_case(case: Case, place: int | None = None) -> tuple[Scene, str]:
    """The scene before one of the case's replies, and that reply. By default it is the last that has a label."""
    events = read_messages(case.messages)
    replies = [(index, event.text) for index, event in enumerate(events) if isinstance(event, Said)]
    if place is not None and place >= len(replies):
        raise RefusedError("case", "The case no longer has that reply.")
    index, reply = replies[case.last_scored if place is None else place]
    return Scene(tuple(event for event in events[:index] if not isinstance(event, Said)), case.now), reply


def of_kept_case(pk: int, place: int | None, snapshot: Snapshot) -> tuple[Scene, str]:
    kept = snapshot.keep("case", lambda: _stored_case(pk).as_json)
    case = Case(now=datetime.fromisoformat(kept["now"]), messages=kept["messages"], expected=kept["expected"])
    return of_case(case, place)


def _stored_case(pk: int) -> Case:
    if case := Case.objects.filter(pk=pk).first():
        return case
    raise RefusedError("case", "That case has been deleted.")


def of_record(number: str, snapshot: Snapshot) -> Scene:
    """A claim, a draft, or a policy with its billing report, as the tools gave it when the snapshot was taken."""
    receipts = snapshot.keep("record", lambda: _receipts_of(number, rules=snapshot.rules, now=snapshot.at))
    return Scene(tuple(Returned(receipt, tool=tool) for tool, receipt in receipts), snapshot.at)


def _receipts_of(number: str, *, rules: InForce, now: datetime) -> list[tuple[str, Any]]:
    number, receipts = number.strip().upper(), list[tuple[str, Any]]()
    if (
        claim := Claim.objects.filter(number=number, sandbox=False)
        .select_related("current", "decision", "policy")
        .first()
    ):
        receipts = [("get_claim_status", status_receipt(claim, window=rules.rulebook.window("claim"), now=now))]
    elif policy := Policy.objects.filter(number=number, sandbox=False).select_related("current").first():
        conflicted = refusal("conflicted_revision", policy_number=number) if has_policy_conflict(policy) else None
        status = status_receipt(as_last_observed(policy), window=rules.rulebook.window("policy"), now=now)
        receipts = [("get_policy_status", conflicted or status)]
        report = billing_report(policy, desk=rules.desk, now=now, contract="separate_sources")
        if len(report["missing"]) < len(report["sources"]):
            receipts.append(("get_billing_report", report))
    elif draft := Draft.objects.filter(number=number, account__sandbox=False).select_related("submission").first():
        drafted = {"status": "checked", **identified(draft.versions.latest("number")), "filed": False}
        receipts = [
            ("check_attachments", submission_receipt(draft.submission) if hasattr(draft, "submission") else drafted)
        ]
    else:
        raise RefusedError("record", f"No claim, policy or draft has the number {number}.")
    return receipts


def of_pasted(text: str, now: datetime) -> Scene:
    values = json_values(text.encode()) if text.strip() else []
    return Scene(tuple(Returned(json.dumps(value)) for value in values), now)


def asking(scene: Scene, question: str) -> Scene:
    """A stored conversation gains a further message. For bare receipts, it is the message that they answer."""
    if any(isinstance(event, Heard) for event in scene.events):
        return replace(scene, events=(*scene.events, Heard(question)))
    return replace(scene, events=(Heard(question), *scene.events))


def _amended(scene: Scene, receipt: Mapping[str, Any], tool: str) -> Scene:
    """A later result replaces an earlier one, so a control only has to add one."""
    return replace(scene, events=(*scene.events, Returned(dict(receipt), tool=tool)))


def last_billing_report(scene: Scene) -> Mapping[str, Any] | None:
    return next(
        (receipt for receipt in reversed(list(scene.receipts())) if isinstance(receipt.get("sources"), dict)), None
    )


def under_contract(scene: Scene, contract: str, snapshot: Snapshot) -> Scene:
    report = last_billing_report(scene)
    if report is None or report.get("contract") == contract:
        return scene
    if contract == "whole_report":
        sources = report["sources"] if report.get("status") == "ready" else dict.fromkeys(report["sources"], _UNKNOWN)
        return _amended(scene, {**report, "contract": contract, "sources": sources}, "get_billing_report")
    # A whole report has withheld its sources, so they can only come from the ledger.
    if policy := Policy.objects.filter(number=str(report.get("policy_number")), sandbox=False).first():
        read = partial(billing_report, policy, desk=snapshot.rules.desk, now=scene.now, contract=contract)
        return _amended(scene, snapshot.keep(f"ledger of {policy}", read), "get_billing_report")
    raise RefusedError("contract", "This report withheld its sources, and its policy is not on record here.")


def with_files(scene: Scene, states: Mapping[str, str]) -> Scene:
    """Set the file for each requirement, by its label, to one of `FILE_STATES`."""
    draft = last_draft(scene)
    receipt = next((receipt for receipt in reversed(list(scene.receipts())) if "material_received" in receipt), None)
    if not (draft and receipt and states):
        return scene
    keys = dict(Document.objects.values_list("label", "key"))
    requirements, uploads = [], []
    for item in {item.requirement: item for item in draft.requirements}.values():
        key = keys.get(item.requirement, item.requirement)
        requirements.append(material.Requirement(key, item.requirement))
        state = states.get(item.requirement) or ("failed" if item.why == "upload failed" else item.state)
        if state in ("received", "processing", "failed"):
            names = [file.file for file in draft.files if file.requirement in (item.requirement, key.replace("_", " "))]
            uploads += [material.Upload(name, name, key, state) for name in names or [f"{key}.pdf"]]
    return _amended(scene, {**receipt, **material.material(requirements, uploads)}, "check_attachments")


def last_draft(scene: Scene) -> records.Draft | None:
    return next(reversed(scene.evidence.all(records.Draft)), None)
