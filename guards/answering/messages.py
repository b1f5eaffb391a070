"""What may be said of one record, in its contract's words."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from guards.contracts import render
from guards.english.states import MaterialState
from guards.english.words import spaced
from guards.phrasing import day, listed, moment, money, spoken
from guards.records.intake import read_draft
from guards.records.types import (
    Action,
    Billing,
    Claim,
    Coverage,
    Decision,
    Draft,
    Filing,
    Handoff,
    Invoice,
    Money,
    Other,
    Payment,
    Payout,
    Policy,
    Record,
    Refusal,
    Stated,
)
from guards.situation import Situation

_REFUSAL_CONTRACTS = {
    Refusal.NOT_FOUND: "not_found",
    Refusal.CONFLICTED: "conflicted",
    Refusal.UNLABELLED: "unlabelled",
    Refusal.UNREADABLE: "unreadable",
}
_MONEY_CONTRACTS: Mapping[type, str] = {Payout: "claim_payment", Payment: "payment", Invoice: "invoice"}


def messages_of(record: Record, situation: Situation) -> Iterator[str]:
    say = partial(render, templates=situation.rulebook.contracts)
    match record:
        case Record(refusal=Refusal() as refusal) if refusal in _REFUSAL_CONTRACTS:
            yield say(_REFUSAL_CONTRACTS[refusal], number=record.number or "that number")
        case Decision():
            yield _decision(record, situation)
        case Policy(from_billing=False) | Claim() if not situation.known.decisions_on(record):
            yield from _status(record, situation)
        case Billing():
            yield _billing(record, situation)
        case Money(from_billing=False) if not situation.is_stale(record):
            state = f"“{spaced(record.state_word)}”" if record.is_unknown else record.state
            yield say(_MONEY_CONTRACTS[type(record)], details=_money_details(record, situation), state=state)
        case Coverage():
            amounts = {"deductible": record.deductible, "limit": record.limit}
            details = ", ".join(f"{role}: {money(amount)}" for role, amount in amounts.items() if amount)
            yield say("coverage_line", name=record.name, details=details and f" ({details})")
        case Draft():
            yield _draft(record, situation.rulebook.contracts)
        case Handoff() if record.number:
            contract = "answered" if record.answer else "routed"
            yield say(contract, reference=record.number, next_step=record.next_step, answer=record.answer)
        case Action(done=True):
            yield say("action_done", did=record.did)
        case Other() if record.state:
            yield say("other", name=record.name, state=spaced(record.state))


def _observed(record: Record, situation: Situation) -> str:
    return moment(record.observed_at or situation.now, situation.known.profile.zone)


def _decision(decision: Decision, situation: Situation) -> str:
    claim = situation.known.claim_of(decision)
    return render(
        "decision" if decision.number and decision.applies_to else "plain_decision",
        situation.rulebook.contracts,
        claim_number=decision.claim_number,
        outcome=decision.in_words,
        decision_reference=decision.number,
        scope=decision.applies_to.rstrip("."),
        observed_at=_observed(decision, situation),
        decided_at=situation.local_day(decision.decided_at) if decision.decided_at else "",
        decided_by=decision.decided_by,
        next_step=claim.next_step if isinstance(claim, Claim) else "",
        status_reference=claim.reference if isinstance(claim, Claim) else "",
    )


def _status(record: Policy | Claim, situation: Situation) -> Iterator[str]:
    say = partial(
        render,
        templates=situation.rulebook.contracts,
        observed_at=_observed(record, situation),
        status_reference=record.reference,
    )
    state = (
        spaced(record.state_word)
        if record.is_unknown or getattr(record, "lists_decisions", False)
        else spoken(record.state)
    )
    if not (state and record.number) or (situation.is_stale(record) and not record.observed_at):
        yield say("unlabelled", number=record.number or "that number")
    elif situation.is_stale(record):
        yield say("stale", number=record.number, last_known=state)
    elif isinstance(record, Claim):
        contract = "claim_progress" if record.lists_decisions else "claim_stage"
        yield say(contract, claim_number=record.number, stage=state, next_step=record.next_step)
    else:
        state = f"“{state}”" if record.is_unknown else state
        yield say("policy_status", policy_number=record.number, state=state, product=record.product)


def usable_state(source: Stated, situation: Situation) -> str:
    """Of a billing report's source."""
    return "unknown" if situation.is_stale(source) else source.state_word or "unknown"


def _billing(report: Billing, situation: Situation) -> str:
    oldest = min((source.observed_at for source in report.sources if source.observed_at), default=None)
    payment, invoice, policy = (usable_state(source, situation) for source in report.sources)
    return render(
        "billing",
        situation.rulebook.contracts,
        policy_number=report.number or "your policy",
        observed_at=moment(oldest, situation.known.profile.zone),
        payment=payment,
        invoice=invoice,
        policy=policy,
    )


def _money_details(record: Money, situation: Situation) -> str:
    amount = f"of {money(record.amount)}" if record.amount and record.amount.value else ""
    when = (
        f"{'due' if isinstance(record, Invoice) else 'dated'} {situation.local_day(record.when)}" if record.when else ""
    )
    return "".join(f" {part}" for part in (record.number, amount, when) if part)


def read_back(receipt: Mapping[str, Any], templates: Mapping[str, str]) -> str:
    """What a customer is asked to confirm of a draft receipt."""
    (draft,) = read_draft("", {**receipt, "status": "awaiting_confirmation"}, {})
    return _draft(draft, templates)


def _draft(draft: Draft, templates: Mapping[str, str]) -> str:
    """The message for the step that a draft has reached."""
    steps = {Filing.FILED: "filed", Filing.PENDING: "pending"}
    is_whole = all((draft.loss_type, draft.loss_date, draft.loss_summary, draft.policy_number))
    return render(
        steps.get(draft.filing, "read_back" if draft.awaits_confirmation and is_whole else "missing_items"),
        templates,
        draft_id=draft.number,
        draft_tag=f"{draft.number} v{draft.version or 1}",
        intake_reference=draft.intake_reference,
        policy_number=draft.policy_number,
        loss_type=draft.loss_type,
        loss_date=day(draft.loss_date),
        loss_summary=draft.loss_summary.rstrip("."),
        material=_material(draft),
    )


def _material(draft: Draft) -> str:
    headings = {
        "Received": MaterialState.RECEIVED,
        "Still needed": MaterialState.MISSING,
        "Still scanning": MaterialState.SCANNING,
    }
    lines = {
        heading: [
            f"{item.requirement} ({item.why})" if item.why else item.requirement
            for item in draft.requirements
            if item.state is state
        ]
        for heading, state in headings.items()
    }
    return " ".join(f"{heading}: {listed(items)}." for heading, items in lines.items() if items)
