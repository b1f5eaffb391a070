"""For each kind of spreadsheet: its columns, and the service that takes its rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from guards.ledger import STATES, Outcome
from harborconsole.billing.inputs import ObservationIn
from harborconsole.billing.observations import take_observations
from harborconsole.imports.models import Kind
from harborconsole.intake.models import Product
from harborconsole.records import writes
from harborconsole.records.claims import save_decisions
from harborconsole.records.inputs import POLICY_STATES, AccountIn, ClaimDecisionIn, ClaimIn, PolicyIn
from harborconsole.records.models import Account, Claim, Decision, Policy


@dataclass(frozen=True, slots=True)
class Sheet:
    row: type[BaseModel]
    save: Callable[..., int]
    # The template's one row. Its keys are the columns, in order.
    example: dict[str, str]
    # The column that tells one row from another, and the kind of record that has that number.
    key: str = ""
    describes: type[Any] | None = None
    # The columns that name a record which must be there already.
    refers_to: Mapping[str, type[Any]] = field(default_factory=dict)
    # The columns in which a blank cell says that there is no value. Elsewhere it says nothing.
    may_be_blank: tuple[str, ...] = ()
    # For each column that has a vocabulary, its words.
    words: Callable[[], dict[str, list[str]]] = dict
    # The apps whose tables `save` writes, beside the history.
    writes_to: tuple[str, ...] = ("records", "reviews")

    @property
    def columns(self) -> list[str]:
        return list({**self.example, **self.row.model_fields})

    @property
    def required(self) -> list[str]:
        return [name for name in self.example if self.row.model_fields[name].is_required()]

    @property
    def alters(self) -> tuple[str, type[Any]] | None:
        """The column that names the record which a row can change, and its kind. A decision changes its claim."""
        if self.describes:
            return self.key, self.describes
        return ("claim_number", Claim) if "claim_number" in self.refers_to else None


def _policy_words() -> dict[str, list[str]]:
    products = Product.objects.order_by("name").values_list("name", flat=True)
    return {"state": list(POLICY_STATES), "product": list(products)}


def _billing_words() -> dict[str, list[str]]:
    return {"source": list(STATES), "state": [state for states in STATES.values() for state in states]}


def _save_billing(rows: Sequence[Any], *, by: object, now: datetime) -> int:
    return sum(outcome is not Outcome.DUPLICATE for outcome in take_observations(rows, by=by, now=now))


_ACCOUNT, _POLICY, _SEEN = (
    {"account": "HC-CUST-1001"},
    {"policy_number": "HC-HO-100200"},
    {"observed_at": "2026-09-24 10:15"},
)
SHEETS: dict[str, Sheet] = {
    Kind.ACCOUNTS: Sheet(
        AccountIn, writes.save_accounts, {**_ACCOUNT, "name": "Example Customer"}, key="account", describes=Account
    ),
    Kind.POLICIES: Sheet(
        PolicyIn,
        writes.save_policies,
        {
            **_ACCOUNT,
            **_POLICY,
            "product": "homeowners",
            "state": "active",
            "effective_from": "2026-03-01",
            "effective_to": "2027-02-28",
            **_SEEN,
        },
        key="policy_number",
        describes=Policy,
        refers_to={"account": Account},
        words=_policy_words,
    ),
    Kind.CLAIMS: Sheet(
        ClaimIn,
        writes.save_claims,
        {
            "claim_number": "CLM-26-1000",
            **_POLICY,
            "loss": "burst kitchen pipe",
            "stage": "awaiting evidence",
            "stage_recorded_at": "2026-09-22 14:00",
            "next_review_step": "The adjuster is waiting for the plumber's invoice.",
            **_SEEN,
        },
        key="claim_number",
        describes=Claim,
        refers_to={"policy_number": Policy},
        may_be_blank=("stage_recorded_at", "next_review_step", "observed_at"),
    ),
    Kind.DECISIONS: Sheet(
        ClaimDecisionIn,
        save_decisions,
        {
            "claim_number": "CLM-26-1000",
            "reference": "HC-DEC-10000",
            "result": "partly covered",
            "outcome": "the water damage is covered; the pipe itself is not",
            "applies_to": "this claim only",
            "deductible": "500 USD",
            "limit": "10000 USD",
            "excluded": "the pipe itself",
            "additional": "no",
            "decided_by": "the claims service",
            "decided_at": "2026-09-24 10:15",
        },
        key="reference",
        refers_to={"claim_number": Claim},
        words=lambda: {"result": Decision.Result.values},
    ),
    Kind.BILLING: Sheet(
        ObservationIn,
        _save_billing,
        {
            **_ACCOUNT,
            **_POLICY,
            "source": "payment",
            "subject": "PAY-2026-09",
            "revision": "41",
            "state": "settled",
            **_SEEN,
        },
        refers_to={"policy_number": Policy},
        words=_billing_words,
        writes_to=("billing", "records", "reviews"),
    ),
}
