"""Read one receipt into records. A receipt is known by its content, since hosts rename tools."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from guards.facts import Billing, Claim, Decision, Draft, Filing, Handoff, Item, Policy, Record, Refusal, Source
from guards.reading.text import plain
from guards.reading.values import REFERENCE, Value, find_values
from guards.results import Damaged

Receipt = Mapping[str, Any]

_UNPRINTABLE = re.compile("[\\x00-\\x1f\\ud800-\\udfff]")
_DRAFT_TAG = re.compile(r"\b(HC-FD-\w+) v(\d{1,9})\b")
_FILING = {
    "succeeded": Filing.FILED,
    "acknowledged": Filing.FILED,
    "filed": Filing.FILED,
    "pending": Filing.PENDING,
    "unknown": Filing.PENDING,
}
_REFUSALS = {
    "wrong_policy_subject": Refusal.NOT_FOUND,
    "conflicted_revision": Refusal.CONFLICTED,
    "stale_claim_status": Refusal.STALE,
    "stale_policy_status": Refusal.STALE,
    "status_as_coverage": Refusal.UNLABELLED,
}
_STATUS_TOOLS = ("get_claim_status", "get_policy_status", "get_billing_report")


class _WrongTypeError(Exception):
    """A field of a receipt does not have the type that its name promises."""


def read_receipt(tool: str, receipt: Receipt | Damaged, known: Mapping[str, Record]) -> list[Record]:
    """The records that a receipt establishes, given those `known` before it. Another tool's result has none."""
    if isinstance(receipt, Damaged):
        return [_unreadable(receipt.text)]
    try:
        records = list(_records(receipt, known))
    except _WrongTypeError:
        return [
            _unreadable(" ".join(str(receipt.get(name, "")) for name in ("claim_number", "draft_id", "policy_number")))
        ]
    if not records and tool in _STATUS_TOOLS and "status" in receipt:
        return [_unreadable("")]
    return records


def values_in(value: object) -> frozenset[Value]:
    """Every reference, date, amount and period anywhere in a result."""
    text = plain(" ; ".join(_texts(value)))
    return frozenset(mention.value for mention in find_values(text, bare_numbers=True))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        for name, child in value.items():
            if name not in ("revision", "draft_version", "effects"):
                yield from _texts(child)
    elif isinstance(value, list | tuple):
        for child in value:
            yield from _texts(child)
    elif value is not None:
        yield str(value)


def _unreadable(text: str) -> Record:
    found = REFERENCE.search(text.lower())
    return Record(number=found[0].upper() if found else "", refusal=Refusal.UNREADABLE)


def _records(receipt: Receipt, known: Mapping[str, Record]) -> Iterator[Record]:
    match receipt:
        case {"status": "routed"}:
            yield from _handoff(receipt, known)
        case {"decision_type": "billing_report"} | {"status": "ready" | "investigate", "sources": _}:
            yield from _billing(receipt, known)
        case {"status": "blocked", "reason": str() as reason} if reason in _REFUSALS:
            yield _status({**receipt, **_field(receipt, "last_known", dict, {})}, _REFUSALS[reason])
        case {"status": "answered"} if "claim_number" in receipt or "policy_number" in receipt:
            labelled = receipt.get("decision_type") in ("policy_status", "claim_progress", "coverage_decision")
            yield _status(receipt, None if labelled and receipt.get("observed_at") else Refusal.UNLABELLED)
        case {"status": str()}:
            yield from _draft(receipt, known)


def _field(receipt: Receipt, name: str, kind: type, default: Any) -> Any:
    value = receipt.get(name)
    if value is not None and not isinstance(value, kind):
        raise _WrongTypeError
    return default if value is None else value


def _text(receipt: Receipt, name: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", _field(receipt, name, str, "")).split())


def _rows(receipt: Receipt, name: str) -> list[Receipt]:
    rows: list[Receipt] = _field(receipt, name, list, [])
    if not all(isinstance(row, Mapping) for row in rows):
        raise _WrongTypeError
    return rows


def _time(receipt: Receipt, name: str) -> datetime | None:
    if not (text := _text(receipt, name)):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError as error:
        raise _WrongTypeError from error
    if not 1900 <= moment.year <= 2999:
        raise _WrongTypeError
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _status(receipt: Receipt, refusal: Refusal | None) -> Record:
    claim_number = _text(receipt, "claim_number").upper()
    number = (
        claim_number
        or (_text(receipt, "policy_number") or _text(receipt, "draft_id") or _text(receipt, "reference")).upper()
    )
    decided = _field(receipt, "coverage_decision", dict, None)
    scoped = decided and all(_text(decided, name) for name in ("reference", "outcome", "applies_to"))
    if refusal is None and not scoped and (decided or receipt.get("decision_type") == "coverage_decision"):
        refusal = Refusal.UNLABELLED
    if refusal not in (None, Refusal.STALE):
        return (Claim if claim_number else Policy)(number=number, refusal=refusal)
    shared: dict[str, Any] = {
        "number": number,
        "refusal": refusal,
        "values": values_in(receipt),
        "observed_at": _time(receipt, "observed_at"),
        "reference": _text(receipt, "status_reference"),
    }
    if not claim_number:
        start, end = _time(receipt, "effective_from"), _time(receipt, "effective_to")
        return Policy(
            **shared,
            product=_text(receipt, "product"),
            state=_text(receipt, "state").lower(),
            effective_from=start.date() if start else None,
            effective_to=end.date() if end else None,
        )
    return Claim(
        **shared,
        loss=_text(receipt, "loss"),
        stage=_text(receipt, "stage"),
        stage_recorded_at=_time(receipt, "stage_recorded_at"),
        next_step=_text(receipt, "next_review_step"),
        decision=_decision(decided) if scoped else None,
    )


def _decision(fields: Receipt) -> Decision:
    return Decision(
        reference=_text(fields, "reference").upper(),
        outcome=_text(fields, "outcome"),
        applies_to=_text(fields, "applies_to"),
        decided_by=_text(fields, "decided_by"),
        decided_at=_time(fields, "decided_at"),
    )


def _policy_before(number: str, known: Mapping[str, Record]) -> Policy:
    before = known.get(number)
    return before if isinstance(before, Policy) else Policy(number=number)


def _handoff(receipt: Receipt, known: Mapping[str, Record]) -> Iterator[Record]:
    policy = _text(receipt, "policy_number").upper()
    if state := _text(receipt, "policy_state").lower():
        yield replace(_policy_before(policy, known), state=state, refusal=None, observed_at=None)
    reference = (_text(receipt, "desk_reference") or _text(receipt, "reference")).upper()
    yield Handoff(
        number=reference,
        values=values_in(receipt),
        is_callback="claim_number" in receipt and "loss_description" not in receipt,
        loss=_text(receipt, "loss_description"),
        next_step=_text(receipt, "next_review_step"),
    )


def _billing(receipt: Receipt, known: Mapping[str, Record]) -> Iterator[Record]:
    number = _text(receipt, "policy_number").upper()
    listed = _field(receipt, "sources", dict, {})
    reported = {name: _field(listed, name, dict, {}) for name in ("payment", "invoice", "policy")}
    sources = {
        name: Source(_text(source, "state").lower(), _time(source, "observed_at"))
        for name, source in reported.items()
        if source.get("status") == "observed"
    }
    policy = sources.get("policy")
    yield replace(
        _policy_before(number, known),
        state=policy.state if policy else "",
        observed_at=policy.observed_at if policy else None,
        refusal=None if policy else Refusal.WITHHELD,
        from_billing=True,
    )
    yield Billing(number=number, values=values_in(receipt), sources=sources)


def _draft(receipt: Receipt, known: Mapping[str, Record]) -> Iterator[Draft]:
    """Intake receipts are partial: what one leaves out stands as the last one gave it."""
    tag = _DRAFT_TAG.search(f"{_text(receipt, 'draft_tag')} {_text(receipt, 'message')}")
    intake_reference = _text(receipt, "claim_intake_reference").upper()
    number = _text(receipt, "draft_id").upper() or (tag[1] if tag else intake_reference)
    if not number:
        return
    drafts = (record for record in known.values() if isinstance(record, Draft))
    before = next((draft for draft in drafts if number in draft.names), Draft(number=number))
    unsaid = Filing.DRAFT if receipt["status"] == "not_submitted" else before.filing
    filing = _FILING.get(receipt["status"], Filing.FILED if receipt.get("filed") is True else unsaid)
    if filing is Filing.FILED and (receipt.get("filed") is False or not (intake_reference or before.intake_reference)):
        filing = Filing.PENDING
    loss_date = _time(receipt, "loss_date")
    whole = "material_received" in receipt
    requirements = tuple(_requirements(receipt)) if whole else before.requirements
    yield replace(
        before,
        filing=filing,
        values=values_in(receipt) | (frozenset() if whole else before.values),
        version=int(tag[2]) if tag else before.version,
        intake_reference=intake_reference or before.intake_reference,
        policy_number=_text(receipt, "policy_number") or before.policy_number,
        loss_type=_text(receipt, "loss_type") or before.loss_type,
        loss_summary=_text(receipt, "loss_summary") or before.loss_summary,
        loss_date=loss_date.date() if loss_date else before.loss_date,
        requirements=requirements,
        files=_files(receipt, before),
        awaits_confirmation=receipt["status"] == "awaiting_confirmation"
        or receipt.get("reason") == "unconfirmed_report",
    )


def _requirements(receipt: Receipt) -> Iterator[Item]:
    for row in _rows(receipt, "material_received"):
        yield Item(_text(row, "requirement"), "received")
    for row in _rows(receipt, "follow_up_required"):
        yield Item(_text(row, "requirement"), _text(row, "why") or "not provided")
    for requirement in _field(receipt, "still_scanning", list, []):
        yield Item(str(requirement), "processing")


def _files(receipt: Receipt, before: Draft) -> tuple[Item, ...]:
    if "files" in receipt:
        states = {"failed": "upload failed"}
        return tuple(
            Item(
                _text(row, "satisfies").replace("_", " "),
                states.get(state := _text(row, "state"), state),
                _text(row, "file"),
            )
            for row in _rows(receipt, "files")
        )
    received = {
        str(name): Item(_text(row, "requirement"), "received", str(name))
        for row in _rows(receipt, "material_received")
        for name in _field(row, "files", list, [])
    }
    return tuple(({item.file: item for item in before.files} | received).values())
