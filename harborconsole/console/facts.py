"""Evidence as labelled facts."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from guards import Situation, records, usable_state
from guards.authoring import BUILT_IN_TOOLS
from guards.phrasing import day, money, spoken
from guards.records import Filing, MaterialState, Record, Refusal

Rows = Iterator[tuple[str, str]]

_REFUSALS = {
    Refusal.NOT_FOUND: "Not on this account",
    Refusal.CONFLICTED: "In conflict",
    Refusal.UNLABELLED: "No record type",
    Refusal.UNREADABLE: "Could not be read",
}
_TITLES: dict[type, str] = {
    records.Payout: "Claim payment",
    records.Coverage: "Line of cover",
    records.Other: "Record",
    records.Unmapped: "Result",
}
_FILING = {Filing.DRAFT: "No: it is a draft", Filing.PENDING: "Not acknowledged", Filing.FILED: "Yes"}
_MATERIAL = {MaterialState.RECEIVED: "received", MaterialState.SCANNING: "still scanning"}
_MOST_CARDS = 8


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    warning: str
    rows: list[tuple[str, str]]
    # How old the observation was at the time of the reply.
    age: timedelta | None
    is_from_a_receipt: bool = True


@dataclass(frozen=True, slots=True)
class Gap:
    """What the profile does not say of a tool: anything at all, or what one of its state words means."""

    tool: str
    word: str = ""


def cards(situation: Situation, *, with_facts: bool = True) -> list[Card]:
    """The most recent record first. A billing report stands for its sources."""
    known = situation.known
    shown = [record for record in known.records.values() if not getattr(record, "from_billing", False)]
    found = [_card(record, situation) for record in reversed(shown[-_MOST_CARDS:])]
    if with_facts and known.profile.facts:
        rows = [("Always true", fact) for fact in known.profile.facts]
        found.append(Card("Standing facts", "", rows, None, is_from_a_receipt=False))
    return found


def gaps(situation: Situation) -> list[Gap]:
    return list(dict.fromkeys(filter(None, map(gap_in, situation.known.records.values()))))


def gap_in(record: Record) -> Gap | None:
    if not record.tool or record.tool in BUILT_IN_TOOLS:
        return None
    if (
        isinstance(record, records.Stated)
        and record.state_word
        and record.is_unknown
        and not isinstance(record, records.Other)
    ):
        return Gap(record.tool, record.state_word)
    return Gap(record.tool) if isinstance(record, records.Unmapped) else None


def _card(record: Record, situation: Situation) -> Card:
    refusal = _REFUSALS.get(record.refusal) if record.refusal else None
    kind = "Record" if refusal else _TITLES.get(type(record), type(record).__name__)
    rows = (("Why", why) for why in record.texts) if refusal else _rows(record, situation)
    return Card(
        title=f"{kind} of {record.tool}" if isinstance(record, records.Unmapped) else f"{kind} {record.number}",
        warning=refusal or ("Too old" if situation.is_stale(record) else ""),
        rows=[(label, value) for label, value in rows if value],
        age=situation.now - record.observed_at if record.observed_at and record.window else None,
    )


def _state(record: records.Stated) -> str:
    return (
        f"“{record.state_word}”, which supports nothing"
        if record.is_unknown and record.state_word
        else spoken(record.state_word and record.state)
    )


def _rows(record: Record, situation: Situation) -> Rows:
    match record:
        case records.Policy():
            yield from (("Product", record.product), ("State", _state(record)), ("Premium", money(record.premium)))
            yield "Term", f"{day(record.effective_from)} to {day(record.effective_to)}" if record.effective_to else ""
        case records.Claim():
            yield from (("Loss", record.loss), ("Stage", _state(record)), ("Handler", record.handler))
            if not situation.known.decisions_on(record):
                yield "Decision", "None recorded" if record.lists_decisions else "No result gives one"
            yield "Next step", record.next_step
        case records.Decision():
            yield "Result", "Not plain, so it may only be quoted" if record.is_unknown else spoken(record.state)
            yield from (
                ("In words", record.wording),
                ("On claim", record.claim_number),
                ("Applies to", record.applies_to),
            )
            yield from (("Deductible", money(record.deductible)), ("Limit", money(record.limit)))
            yield "Not covered", "; ".join(record.excluded)
        case records.Payout() | records.Payment() | records.Invoice():
            when = situation.local_day(record.when) if record.when else ""
            yield from (("State", _state(record)), ("For", record.claim_number or record.policy_number))
            if isinstance(record, records.Invoice):
                yield from (("Amount due", money(record.amount)), ("Due", when), ("Paid", money(record.amount_paid)))
            else:
                yield from (("Amount", money(record.amount)), ("Date", when))
        case records.Billing():
            states = (usable_state(source, situation) for source in record.sources)
            yield from zip(("Payment", "Invoice", "Policy"), states, strict=True)
        case records.Draft():
            yield "Loss", f"{record.loss_type}, {day(record.loss_date)}" if record.loss_type else ""
            yield from (
                (item.requirement.capitalize(), _MATERIAL.get(item.state, item.why)) for item in record.requirements
            )
            yield from (("Filed", _FILING[record.filing]), ("Reference", record.intake_reference))
        case _:
            yield from _stateless_rows(record)


def _stateless_rows(record: Record) -> Rows:
    match record:
        case records.Handoff():
            yield from (("Routed", record.request or "Yes"), ("Callback", "Yes" if record.is_callback else "No"))
            yield from (("Next step", record.next_step), ("Answer", record.answer))
        case records.Coverage():
            yield from (("Name", record.name), ("Deductible", money(record.deductible)), ("Limit", money(record.limit)))
        case records.Action():
            yield from (("What", record.did), ("Done", "Yes" if record.done else "No result shows it"))
        case records.Passage():
            yield from (("Title", record.title), ("Says", record.text))
        case records.Other():
            yield from (("What", record.name), ("State", spoken(record.state)))
        case records.Unmapped():
            yield "Not mapped", "Its numbers, dates and names may be repeated. It establishes no state or decision."
