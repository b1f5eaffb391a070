"""What the customer is told when a reply is blocked. It is built from the evidence alone."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial

from guards.contracts import render
from guards.facts import Billing, Claim, Draft, Filing, Handoff, Policy, Record, Refusal
from guards.phrasing import day, listed, moment, spoken
from guards.situation import Situation

_REFUSAL_CONTRACTS = {
    Refusal.NOT_FOUND: "not_found",
    Refusal.CONFLICTED: "conflicted",
    Refusal.UNLABELLED: "unlabelled",
    Refusal.UNREADABLE: "unreadable",
}


def fallback_for(situation: Situation, broken_rules: Collection[str] = ()) -> str:
    """The records under discussion, and every decision on file."""
    discussed = situation.topic.records
    decided = situation.decided_claims()
    unreadable = [record for record in situation.evidence.records.values() if record.refusal is Refusal.UNREADABLE]
    records = {record.key: record for record in (*decided, *discussed, *unreadable)}
    parts = [part for record in records.values() for part in statements(record, situation)]
    say = partial(render, templates=situation.rulebook.contracts)
    answered = not situation.topic.new_loss and any(
        isinstance(record, Claim) and not record.decision for record in discussed
    )
    if "coverage" in broken_rules and not answered and not unreadable:
        parts.append(say("undecided", loss="any other loss" if decided else "this loss"))
    return " ".join(dict.fromkeys(parts)) or say("no_evidence")


def statements(record: Record, situation: Situation) -> Iterator[str]:
    """What may be said of one record."""
    say = partial(render, templates=situation.rulebook.contracts)
    match record:
        case Record(refusal=Refusal() as refusal) if refusal in _REFUSAL_CONTRACTS:
            yield say(_REFUSAL_CONTRACTS[refusal], number=record.number or "that number")
        case Policy(from_billing=False) | Claim():
            yield from _status(record, situation)
        case Billing():
            observed = [source.observed_at for source in record.sources.values() if source.observed_at]
            states = {
                name: situation.billing_state(record, name) or "unknown" for name in ("payment", "invoice", "policy")
            }
            oldest = moment(min(observed, default=None))
            yield render(
                "billing", situation.rulebook.contracts, policy_number=record.number, observed_at=oldest, **states
            )
        case Draft():
            yield draft_message(record, situation.rulebook.contracts)
        case Handoff():
            yield say("routed", reference=record.number, next_step=record.next_step)


def _status(record: Policy | Claim, situation: Situation) -> Iterator[str]:
    say = partial(
        render,
        templates=situation.rulebook.contracts,
        observed_at=moment(record.observed_at),
        status_reference=record.reference,
    )
    state = spoken(record.state if isinstance(record, Policy) else record.stage)
    if isinstance(record, Claim) and (decision := record.decision):
        yield say(
            "decision",
            claim_number=record.number,
            outcome=decision.outcome,
            decision_reference=decision.reference,
            scope=decision.applies_to.rstrip("."),
            decided_at=day(decision.decided_at),
            decided_by=decision.decided_by,
            next_step=record.next_step,
        )
    elif not state or (situation.is_stale(record) and not record.observed_at):
        yield say("unlabelled", number=record.number)
    elif situation.is_stale(record):
        yield say("stale", number=record.number, last_known=state)
    elif isinstance(record, Claim):
        yield say("claim_progress", claim_number=record.number, stage=state, next_step=record.next_step)
    else:
        yield say("policy_status", policy_number=record.number, state=state, product=record.product)


def draft_message(draft: Draft, templates: Mapping[str, str]) -> str:
    """The message for the step that a draft has reached."""
    steps = {Filing.FILED: "filed", Filing.PENDING: "pending"}
    return render(
        steps.get(draft.filing, "read_back" if draft.awaits_confirmation and draft.loss_type else "missing_items"),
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
    if not draft.requirements:
        return ""
    received = [item.requirement for item in draft.requirements if item.state == "received"]
    scanning = [item.requirement for item in draft.requirements if item.state == "processing"]
    needed = [
        f"{item.requirement} ({item.state})"
        for item in draft.requirements
        if item.state not in ("received", "processing")
    ]
    lines = {"Received": received, "Still needed": needed, "Still scanning": scanning}
    return " ".join(f"{heading}: {listed(items)}." for heading, items in lines.items() if items)
