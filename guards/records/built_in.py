"""Read a built-in receipt. It is known by its content, since hosts rename tools."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import ValidationError

from guards.english.cues import TELEPHONE
from guards.english.roles import ValueRole
from guards.english.states import InvoiceState, PaymentState, PolicyState, Result, Stage, exactly, plainly
from guards.english.words import stems
from guards.receipts import (
    BillingReceipt,
    DecisionPart,
    HandoffReceipt,
    RequestReceipt,
    SourcePart,
    SourcesPart,
    StatusReceipt,
)
from guards.records import intake
from guards.records.decisions import settled
from guards.records.encodings import Call, Damaged, decoded
from guards.records.facts import Fact, fact, facts_in, named, numbered
from guards.records.scalars import as_amount, as_moment
from guards.records.types import Billing, Claim, Decision, Handoff, Invoice, Payment, Policy, Record, Refusal

S = TypeVar("S", Payment, Invoice, Policy)
Receipt = Mapping[str, Any]

STATUS_TOOLS = ("get_claim_status", "get_policy_status", "get_billing_report", "get_request_status")
HANDOFF_TOOLS = ("open_coverage_question", "request_case_team_callback", "route_claims_intake")
TOOLS = (*STATUS_TOOLS, *HANDOFF_TOOLS, *intake.TOOLS)

_REFUSALS = {
    "wrong_policy_subject": Refusal.NOT_FOUND,
    "conflicted_revision": Refusal.CONFLICTED,
    "stale_claim_status": Refusal.STALE,
    "stale_policy_status": Refusal.STALE,
    "status_as_coverage": Refusal.UNLABELLED,
}
_RECORD_TYPES = ("policy_status", "claim_progress", "coverage_decision")
# Other services say "routed" too, so a handoff also has one of these.
_HANDOFF_FIELDS = {"next_review_step", "loss_description", "desk_reference", "decision_owner", "claim_number"}
_WRAPPERS = ("body", "data", "result", "output")
_RECEIPT_FIELD = re.compile(r"""["'](?:stat|decision|coverage_d|claim_n|policy_n|draft_|reason)""")
_NUMBER_FIELD = re.compile(r"""(claim_number|draft_id|policy_number)\\*["']:\s*\\*["']([\w./ -]{1,80})\\*["']""")
_HANDLER_FIELDS = ("adjuster", "handler")


def read_built_in(call: Call, value: Any, known: Mapping[str, Record]) -> list[Record]:
    """The records that a value establishes, given those `known` before it. Another tool's result has none."""
    match value:
        case Damaged(text=text):
            # A result that was cut off within its first key is a receipt as likely as anything else.
            return [unreadable(text)] if _RECEIPT_FIELD.search(text) or ":" not in text or call.tool in TOOLS else []
        case list():
            inner = value
        case Mapping():
            if records := _of_object(call, value, known):
                return records
            inner = [value[key] for key in _WRAPPERS if key in value and not _is_failure(value)]
        case _:
            return []
    records = [record for one in inner for part in decoded(one) for record in read_built_in(call, part, known)]
    return records or (
        [unreadable("")] if call.tool in STATUS_TOOLS and isinstance(value, Mapping) and "status" in value else []
    )


def _is_failure(wrapper: Receipt) -> bool:
    code = wrapper.get("statusCode", wrapper.get("status_code", wrapper.get("status")))
    return (isinstance(code, int) and code >= 400) or bool(wrapper.get("error"))


def unreadable(text: str) -> Record:
    numbers = dict(reversed(_NUMBER_FIELD.findall(text[:2000])))
    if claim_number := numbers.get("claim_number"):
        return Claim(number=claim_number.upper(), refusal=Refusal.UNREADABLE)
    return Record(number=next(iter(numbers.values()), "").upper(), refusal=Refusal.UNREADABLE)


def _of_object(call: Call, receipt: Receipt, known: Mapping[str, Record]) -> list[Record]:
    try:
        return list(_records(call, receipt, known))
    except ValidationError:
        return [unreadable(repr({name: receipt.get(name) for name in ("claim_number", "draft_id", "policy_number")}))]


def _records(call: Call, receipt: Receipt, known: Mapping[str, Record]) -> Iterator[Record]:
    match receipt:
        case {"status": "routed"}:
            has_reference = receipt.get("reference") or receipt.get("desk_reference")
            if call.tool in HANDOFF_TOOLS or (has_reference and receipt.keys() & _HANDOFF_FIELDS):
                routed = HandoffReceipt.read(receipt)
                yield from _policy_in_passing(routed, call, known)
                asked = _claim_asked_about(call)
                yield _handoff(call.tool, HandoffReceipt.read({**asked, **receipt}), facts_in([receipt, asked]))
        case {"status": "open" | "answered", "reference": str()} if _is_of_a_request(call, receipt):
            yield from _request(call, receipt, known)
        case {"decision_type": "billing_report"} | {"status": "ready" | "investigate", "sources": _}:
            yield from _billing(BillingReceipt.read(receipt), known)
        case {"status": "blocked", "reason": str() as reason} if reason in _REFUSALS:
            last_known = StatusReceipt.read(receipt).last_known
            yield from _status({**receipt, **(receipt["last_known"] if last_known else {})}, _REFUSALS[reason])
        case {"status": "answered"} if "claim_number" in receipt or "policy_number" in receipt:
            labelled = receipt.get("decision_type") in _RECORD_TYPES and receipt.get("observed_at")
            yield from _status(receipt, None if labelled else Refusal.UNLABELLED)
        case {"status": str()}:
            yield from intake.read_draft(call.tool, receipt, known)


def _is_of_a_request(call: Call, receipt: Receipt) -> bool:
    return call.tool == "get_request_status" or receipt.get("decision_type") == "request_status"


def _request(call: Call, raw: Receipt, known: Mapping[str, Record]) -> Iterator[Record]:
    receipt = RequestReceipt.read(raw)
    yield from _records(call, receipt.claim or {}, known)
    facts = facts_in(
        {name: value for name, value in raw.items() if name not in ("answer", "claim", "coverage_decision")}
    )
    handoff = _handoff(call.tool, receipt, facts)
    yield replace(
        handoff,
        is_callback=handoff.is_callback or receipt.kind == "callback",
        is_answered=receipt.status == "answered",
        answer=receipt.answer or "",
    )


def _status(raw: Receipt, refusal: Refusal | None) -> Iterator[Record]:
    receipt = StatusReceipt.read(raw)
    number = (receipt.claim_number or receipt.policy_number or receipt.draft_id or receipt.reference or "").upper()
    decisions = [
        part for part in (receipt.coverage_decision, *(receipt.coverage_decisions or ())) if part and part.written()
    ]
    scoped = all(part.reference and (part.outcome or part.result) and part.applies_to for part in decisions)
    if refusal is None and not (scoped and (decisions or receipt.decision_type != "coverage_decision")):
        refusal = Refusal.UNLABELLED
    if refusal not in (None, Refusal.STALE):
        kind = Claim if receipt.claim_number else Policy
        yield kind(number=number, refusal=refusal, facts=numbered(number, kind.__name__.lower()))
        return
    observed_at = as_moment(receipt.observed_at)
    shared: dict[str, Any] = {"number": number, "refusal": refusal, "observed_at": observed_at}
    facts = fact(observed_at, ValueRole.OBSERVED) | numbered(receipt.policy_number or "", "policy") | _other_facts(raw)
    if not receipt.claim_number:
        yield _policy(receipt, facts, shared)
        return
    yield _claim(receipt, facts | _handler(raw), shared)
    for part in decisions if scoped else ():
        yield _decision(part, number, refusal=refusal, observed_at=observed_at)


def _other_facts(raw: Receipt) -> frozenset[Fact]:
    """Of the fields that have no role, including those that the schema does not know."""
    with_a_role = {"coverage_decision", "coverage_decisions", "last_known", "effective_from", "effective_to"}
    with_a_role |= {"observed_at", "stage_recorded_at", "claim_number", "policy_number", *_HANDLER_FIELDS}
    return facts_in({name: value for name, value in raw.items() if name not in with_a_role})


def _handler(raw: Receipt) -> frozenset[Fact]:
    return named(" ".join(str(raw[name]) for name in _HANDLER_FIELDS if raw.get(name)), ValueRole.HANDLER)


def _policy(receipt: StatusReceipt, facts: frozenset[Fact], shared: Mapping[str, Any]) -> Policy:
    return Policy(
        **shared,
        policy_number=shared["number"],
        facts=facts | fact(receipt.effective_from, ValueRole.START) | fact(receipt.effective_to, ValueRole.END),
        reference=receipt.status_reference or "",
        product=receipt.product or "",
        state=plainly(PolicyState, receipt.state or ""),
        state_word=(receipt.state or "").lower(),
        effective_from=receipt.effective_from,
        effective_to=receipt.effective_to,
    )


def _claim(receipt: StatusReceipt, facts: frozenset[Fact], shared: Mapping[str, Any]) -> Claim:
    return Claim(
        **shared,
        claim_number=shared["number"],
        policy_number=receipt.policy_number or "",
        facts=facts | numbered(shared["number"], "claim") | fact(receipt.stage_recorded_at),
        texts=tuple(filter(None, [receipt.next_review_step])),
        reference=receipt.status_reference or "",
        loss=receipt.loss or "",
        state=plainly(Stage, receipt.stage or ""),
        state_word=receipt.stage or "",
        stage_recorded_at=as_moment(receipt.stage_recorded_at),
        next_step=receipt.next_review_step or "",
        lists_decisions=True,
    )


def _decision(part: DecisionPart, claim_number: str, **observed: Any) -> Decision:
    decision = Decision(
        **observed,
        number=(part.reference or "").upper(),
        claim_number=claim_number,
        state=exactly(Result, part.result or ""),
        state_word=part.result or "",
        wording=part.outcome or "",
        applies_to=part.applies_to or "",
        deductible=as_amount(part.deductible) if part.deductible else None,
        limit=as_amount(part.limit) if part.limit else None,
        excluded=tuple(part.excluded or ()),
        decided_by=part.decided_by or "",
        decided_at=part.decided_at,
    )
    return settled(decision, result_is_typed=bool(part.result))


def _policy_in_passing(receipt: HandoffReceipt, call: Call, known: Mapping[str, Record]) -> Iterator[Policy]:
    """A state that a handoff mentions ages from its arrival, and never stands in place of an observation."""
    number, word = (receipt.policy_number or "").upper(), receipt.policy_state or ""
    policy = Policy(
        number=number, policy_number=number, state=plainly(PolicyState, word), state_word=word, observed_at=call.at
    )
    if number and word and policy.key not in known:
        yield policy


def _claim_asked_about(call: Call) -> Receipt:
    """A receipt need not repeat the claim that its call named."""
    match call.arguments:
        case {"claim_number": str() as number} if call.tool == "request_case_team_callback":
            return {"claim_number": number}
    return {}


def _handoff(tool: str, receipt: HandoffReceipt, facts: frozenset[Fact]) -> Handoff:
    number, next_step = (receipt.desk_reference or receipt.reference or "").upper(), receipt.next_review_step or ""
    about_a_claim = bool(receipt.claim_number and not receipt.loss_description)
    return Handoff(
        number=number,
        claim_number=receipt.claim_number or "",
        facts=numbered(number, "handoff") | facts,
        texts=tuple(filter(None, [next_step])),
        is_callback=about_a_claim or tool == "request_case_team_callback" or bool(stems(next_step) & TELEPHONE),
        request=receipt.loss_description or "",
        asks_about_a_loss=bool(receipt.loss_description),
        next_step=next_step,
    )


def _billing(receipt: BillingReceipt, known: Mapping[str, Record]) -> Iterator[Record]:
    number, parts = (receipt.policy_number or "").upper(), receipt.sources or SourcesPart()
    policy = Policy(number=number, policy_number=number)
    before = known.get(policy.key)
    sources = (
        _source(Payment(policy_number=number), parts.payment),
        _source(Invoice(policy_number=number), parts.invoice),
        _source(replace(before if isinstance(before, Policy) else policy, window="billing_policy"), parts.policy),
    )
    yield from sources
    yield Billing(number=number, policy_number=number, facts=numbered(number, "policy"), sources=sources)


def _source(record: S, part: SourcePart | None) -> S:
    seen = part if part and part.status == "observed" else SourcePart()
    states: Any = {Payment: PaymentState, Invoice: InvoiceState, Policy: PolicyState}[type(record)]
    return replace(
        record,
        state=plainly(states, seen.state or ""),
        state_word=(seen.state or "").lower(),
        observed_at=as_moment(seen.observed_at),
        facts=record.facts | fact(seen.observed_at, ValueRole.OBSERVED),
        refusal=None,
        from_billing=True,
    )
