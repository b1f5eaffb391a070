"""Open a claim, and record a coverage decision on one."""

from datetime import datetime

from django.db import transaction

from harborconsole.audit import history
from harborconsole.core.errors import ConflictError
from harborconsole.core.text import new_reference
from harborconsole.records.inputs import ClaimObservationIn, DecisionIn, require_past
from harborconsole.records.models import Claim, Decision, Policy
from harborconsole.records.observations import observe


@transaction.atomic
def open_claim(*, policy: Policy, number: str, loss: str, by: object, now: datetime) -> Claim:
    claim = Claim.objects.create(
        account=policy.account, policy=policy, number=number, loss=loss, sandbox=policy.sandbox
    )
    filed = ClaimObservationIn(
        stage="filed", stage_recorded_at=now, observed_at=now, next_review_step="A claims handler reviews the claim."
    )
    observe(record=claim, observed=filed, by=by, now=now)
    history.record("claim.opened", f"Opened claim {number}", subject=claim, by=by, at=now)
    return claim


@transaction.atomic
def record_decision(*, claim: Claim, decided: DecisionIn, by: object, now: datetime) -> Decision:
    """Sending one decision twice adds nothing.

    A later decision stands in place of an earlier one, and both are kept.
    """
    require_past("decided_at", decided.decided_at, now)
    claim = Claim.objects.select_for_update(of=["self"]).select_related("decision").get(pk=claim.pk)
    # The scope is read out apart from the claim, so it must name it.
    applies_to = decided.applies_to.replace("this claim", claim.number)[:300]
    if earlier := Decision.objects.filter(reference=decided.reference or "", claim__sandbox=False).first():
        if (earlier.claim_id, earlier.outcome, earlier.applies_to) != (claim.pk, decided.outcome, applies_to):
            raise ConflictError("reference", f"{earlier.reference} already names another decision.")
        return earlier
    decision = Decision.objects.create(
        claim=claim,
        reference=decided.reference or new_reference("HC-DEC"),
        outcome=decided.outcome,
        applies_to=applies_to,
        decided_by=decided.decided_by or str(by)[:200],
        decided_at=decided.decided_at or now,
    )
    history.record(
        "claim.decided",
        f"Recorded decision {decision}: {decision.outcome}",
        subject=claim,
        by=by,
        at=now,
        note=f"Applies to {decision.applies_to}",
    )
    if claim.decision is None or decision.decided_at >= claim.decision.decided_at:
        Claim.objects.filter(pk=claim.pk).update(decision=decision)
        stage = ClaimObservationIn(
            stage="decision_recorded",
            stage_recorded_at=decision.decided_at,
            observed_at=now,
            record_type="coverage_decision",
        )
        observe(record=claim, observed=stage, by=by, now=now)
    return decision
