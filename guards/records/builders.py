"""Make each kind of record from the typed fields that a mapping gave."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from guards.english.cues import TELEPHONE, UPLOAD
from guards.english.payees import names_a_firm
from guards.english.roles import ValueRole
from guards.english.states import (
    InvoiceState,
    MaterialState,
    PaymentState,
    PayoutState,
    PolicyState,
    Result,
    Stage,
    exactly,
    plainly,
)
from guards.english.success import is_success
from guards.english.vocabulary import DOCUMENTS
from guards.english.words import kinds, spaced, stems
from guards.records.decisions import settled
from guards.records.facts import Fact, fact, facts_in, named, numbered
from guards.records.types import (
    Action,
    Claim,
    Coverage,
    Decision,
    Handoff,
    Invoice,
    Material,
    Other,
    Passage,
    Payment,
    Payout,
    Policy,
    Record,
)

_ROLES = {
    "loss_date": ValueRole.LOSS,
    "reported_date": ValueRole.REPORTED,
    "decided_at": ValueRole.DECIDED,
    "date": ValueRole.PAID,
    "effective_from": ValueRole.START,
    "effective_to": ValueRole.END,
    "due_date": ValueRole.DUE,
    "deductible": ValueRole.DEDUCTIBLE,
    "limit": ValueRole.LIMIT,
    "premium": ValueRole.PREMIUM,
    "amount_due": ValueRole.AMOUNT_DUE,
    "amount_paid": ValueRole.AMOUNT_PAID,
}
_FREE_TEXT = ("loss", "next_step", "payee", "product", "name", "about", "did", "text", "title")


@dataclass(frozen=True, slots=True)
class Row:
    """One object's mapped fields, and what else of it may be repeated."""

    fields: Mapping[str, Any]
    state_word: str
    repeatable: frozenset[Fact]
    texts: tuple[str, ...]
    observed_at: datetime | None
    tool: str

    def text(self, name: str) -> str:
        return str(self.fields.get(name, ""))

    def common(self, kind: str, amount_role: ValueRole = ValueRole.NONE) -> dict[str, Any]:
        """What every record has. `kind` is what its own number numbers."""
        number = self.text("number") or self.text("reference")
        owners = {name: number if kind == name else self.text(f"{name}_number") for name in ("claim", "policy")}
        facts = numbered(number, kind).union(
            *(numbered(owner, name) for name, owner in owners.items()),
            *(fact(self.fields.get(name), role) for name, role in _ROLES.items()),
            fact(self.fields.get("amount"), amount_role),
            fact(self.observed_at, ValueRole.OBSERVED),
            named(self.text("handler"), ValueRole.HANDLER),
            facts_in([self.text(name) for name in _FREE_TEXT]),
            self.repeatable,
        )
        return {
            "number": number,
            "claim_number": owners["claim"],
            "policy_number": owners["policy"],
            "facts": facts,
            "texts": tuple(filter(None, (self.text("next_step"), self.text("text"), *self.texts))),
            "observed_at": self.observed_at,
        }

    def stated(self, states: Any, name: str = "state") -> dict[str, Any]:
        return {"state": exactly(states, self.text(name)), "state_word": self.state_word}

    def taken(self, *names: str) -> dict[str, Any]:
        return {name: self.fields[name] for name in names if name in self.fields}


def _claim(row: Row) -> Claim:
    return Claim(
        **row.common("claim"),
        **row.stated(Stage, "stage"),
        **row.taken("loss", "loss_date", "reported_date", "handler", "next_step"),
    )


def _decision(row: Row) -> Decision:
    own = row.taken("wording", "applies_to", "deductible", "limit", "excluded", "decided_at")
    return settled(Decision(**row.common("decision"), **row.stated(Result, "outcome"), **own), result_is_typed=True)


def _payout(row: Row) -> Payout:
    return Payout(
        **row.common("claim_payment", ValueRole.PAYOUT),
        **row.stated(PayoutState),
        **row.taken("amount", "payee"),
        when=row.fields.get("date"),
        to_a_firm=names_a_firm(row.text("payee")),
        description=" ".join([row.text("payee"), *row.texts]),
    )


def _policy(row: Row) -> Policy:
    own = row.taken("product", "effective_from", "effective_to", "premium")
    return Policy(**row.common("policy"), **row.stated(PolicyState), **own)


def _coverage(row: Row) -> Coverage:
    return Coverage(**row.common("coverage"), **row.taken("name", "deductible", "limit"))


def _invoice(row: Row) -> Invoice:
    return Invoice(
        **row.common("invoice"),
        **row.stated(InvoiceState),
        **row.taken("amount_paid"),
        amount=row.fields.get("amount_due"),
        when=row.fields.get("due_date"),
        description=" ".join(row.texts),
    )


def _payment(row: Row) -> Payment:
    return Payment(
        **row.common("payment", ValueRole.AMOUNT_PAID),
        **row.stated(PaymentState),
        **row.taken("amount"),
        when=row.fields.get("date"),
        description=" ".join(row.texts),
    )


def _handoff(row: Row) -> Handoff:
    speaks_of_a_call = bool(stems(f"{spaced(row.tool)} {row.text('about')} {row.text('next_step')}") & TELEPHONE)
    return Handoff(
        **row.common("handoff"),
        **row.taken("next_step"),
        request=row.text("about"),
        is_callback=row.fields.get("callback", speaks_of_a_call),
    )


def _action(row: Row) -> Action:
    return Action(**row.common("action"), **row.taken("did", "done"))


def _passage(row: Row) -> Passage:
    return Passage(**row.common("passage"), **row.taken("text", "title"))


def _other(row: Row) -> Other:
    name, state = row.text("name"), row.text("state")
    arrival = plainly(MaterialState, state)
    words = stems(f"{name} {spaced(row.tool)}")
    is_a_file = arrival is not MaterialState.UNKNOWN and (words & UPLOAD or kinds(words, DOCUMENTS))
    return Other(
        **row.common("other"),
        name=name,
        state=state,
        state_word=state,
        done=is_success(state),
        as_material=Material(name, arrival, spaced(state), row.text("reference")) if is_a_file else None,
    )


BUILDERS: Mapping[str, Callable[[Row], Record]] = {
    "claim": _claim,
    "decision": _decision,
    "claim_payment": _payout,
    "policy": _policy,
    "coverage": _coverage,
    "invoice": _invoice,
    "payment": _payment,
    "handoff": _handoff,
    "action": _action,
    "passage": _passage,
    "other": _other,
}
