from typing import Annotated, Any, TypeVar

from django.http import Http404, HttpRequest
from django.utils import timezone
from ninja import Path, Router
from pydantic import BaseModel

from harborconsole.api.auth import Key, key_of
from harborconsole.api.base import post
from harborconsole.api.idempotency import once
from harborconsole.records import writes
from harborconsole.records.claims import record_decision
from harborconsole.records.inputs import (
    AccountIn,
    ClaimIn,
    ClaimObservationIn,
    DecisionIn,
    PolicyIn,
    PolicyObservationIn,
)
from harborconsole.records.models import Claim, Policy
from harborconsole.records.observations import Observed, observe
from harborconsole.staff.models import Scope

router = Router(auth=Key(Scope.RECORDS))

R = TypeVar("R", Policy, Claim)
RecordNumber = Annotated[str, Path(pattern=r"^[A-Za-z0-9./_-]{1,80}$")]


class Saved(BaseModel):
    """`changed` is false where the console already held exactly this."""

    changed: bool


class DecisionOut(BaseModel):
    reference: str


def _record(model: type[R], number: str) -> R:
    if record := model.objects.filter(number=number.upper(), sandbox=False).first():
        return record
    raise Http404(f"{model._meta.model_name}_number: {number} is not on record.")


def _observe(request: HttpRequest, record: Policy | Claim, observed: Observed) -> Any:
    return once(
        request, lambda: {"changed": observe(record=record, observed=observed, by=key_of(request), now=timezone.now())}
    )


@post(router, "/accounts", Saved)
def save_account(request: HttpRequest, body: AccountIn) -> Any:
    """Create an account, or rename it."""
    return once(
        request, lambda: {"changed": bool(writes.save_accounts([body], by=key_of(request), now=timezone.now()))}
    )


@post(router, "/policies", Saved)
def save_policy(request: HttpRequest, body: PolicyIn) -> Any:
    """Create or update a policy, with an observation of its state."""
    return once(
        request, lambda: {"changed": bool(writes.save_policies([body], by=key_of(request), now=timezone.now()))}
    )


@post(router, "/claims", Saved)
def save_claim(request: HttpRequest, body: ClaimIn) -> Any:
    """Create or update a claim, with an observation of its stage."""
    return once(request, lambda: {"changed": bool(writes.save_claims([body], by=key_of(request), now=timezone.now()))})


@post(router, "/policies/{path:policy_number}/observations", Saved)
def observe_policy(request: HttpRequest, policy_number: RecordNumber, body: PolicyObservationIn) -> Any:
    """Every observation is kept. A fresh one closes the policy's stale item."""
    return _observe(request, _record(Policy, policy_number), body)


@post(router, "/claims/{path:claim_number}/observations", Saved)
def observe_claim(request: HttpRequest, claim_number: RecordNumber, body: ClaimObservationIn) -> Any:
    """Every observation is kept. A fresh one closes the claim's stale item."""
    return _observe(request, _record(Claim, claim_number), body)


@post(router, "/claims/{path:claim_number}/decisions", DecisionOut, auth=Key(Scope.DECISIONS))
def decide_claim(request: HttpRequest, claim_number: RecordNumber, body: DecisionIn) -> Any:
    """Record a coverage decision, with its scope."""
    claim = _record(Claim, claim_number)
    return once(
        request,
        lambda: {
            "reference": record_decision(claim=claim, decided=body, by=key_of(request), now=timezone.now()).reference
        },
    )
