"""For each kind of spreadsheet: its columns, and the service that takes its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from guards.ledger import Outcome
from harborconsole.billing.inputs import ObservationIn
from harborconsole.billing.observations import take_observations
from harborconsole.imports.models import Kind
from harborconsole.records import writes
from harborconsole.records.claims import save_decisions
from harborconsole.records.inputs import AccountIn, ClaimDecisionIn, ClaimIn, PolicyIn


@dataclass(frozen=True, slots=True)
class Sheet:
    row: type[BaseModel]
    save: Callable[..., int]
    # The template's one row. Its keys are the columns, in order.
    example: dict[str, str]

    @property
    def required(self) -> list[str]:
        return [name for name in self.example if self.row.model_fields[name].is_required()]


def _save_billing(rows: Sequence[Any], *, by: object, now: datetime) -> int:
    return sum(outcome is not Outcome.DUPLICATE for outcome in take_observations(rows, by=by, now=now))


_ACCOUNT, _POLICY, _SEEN = (
    {"account": "HC-CUST-1001"},
    {"policy_number": "HC-HO-100200"},
    {"observed_at": "2026-09-24 10:15"},
)
SHEETS: dict[str, Sheet] = {
    Kind.ACCOUNTS: Sheet(AccountIn, writes.save_accounts, {**_ACCOUNT, "name": "Example Customer"}),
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
    ),
}
