"""Open a claim, and record a coverage decision on one."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from harborconsole.audit import history
from harborconsole.core.batches import check_each
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.core.text import new_reference
from harborconsole.records.inputs import ClaimDecisionIn, ClaimObservationIn, DecisionIn, require_past
from harborconsole.records.lookup import by_number, known
from harborconsole.records.models import Claim, Decision, Policy
from harborconsole.records.observations import observe
from harborconsole.records.status import decision_part
from harborconsole.reviews.events import announce
from harborconsole.reviews.models import EventType, Item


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
def record_decision(
    *,
    claim: Claim,
    decided: DecisionIn,
    by: object,
    now: datetime,
    answering: Item | None = None,
    replaces: Decision | None = None,
) -> Decision:
    """Sending one decision twice adds nothing.

    Unless it is additional, a later decision stands in place of the main one. Both are kept.
    """
    require_past("decided_at", decided.decided_at, now)
    claim = Claim.objects.select_for_update(of=["self"]).select_related("decision").get(pk=claim.pk)
    content = {
        "claim_id": claim.pk,
        "outcome": decided.outcome,
        # The scope is read out apart from the claim, so it must name it.
        "applies_to": decided.applies_to.replace("this claim", claim.number)[:300],
        "result": decided.result or "",
        "deductible": decided.deductible or "",
        "limit": decided.limit or "",
        "excluded": decided.excluded,
    }
    if earlier := Decision.objects.filter(reference=decided.reference or "", claim__sandbox=False).first():
        if any(value and getattr(earlier, name) != value for name, value in content.items()):
            raise ConflictError("reference", f"{earlier.reference} already names another decision.")
        return earlier
    if (
        decided.additional
        and claim.decision
        and claim.decision.applies_to.lower() == str(content["applies_to"]).lower()
    ):
        raise RefusedError("applies_to", f"{claim.decision} already applies to that. Say what this one applies to.")
    decided_at = decided.decided_at or now
    replaces = replaces or _displaced(claim, str(content["applies_to"]), decided.additional, decided_at)
    decision = Decision.objects.create(
        **content,
        replaces=replaces,
        reference=decided.reference or new_reference("HC-DEC"),
        is_additional=decided.additional and claim.decision is not None,
        decided_by=decided.decided_by or str(by)[:200],
        decided_at=decided_at,
    )
    event = history.record(
        "claim.decided",
        f"Recorded decision {decision}: {decision.outcome}",
        subject=claim,
        by=by,
        at=now,
        note=f"Applies to {decision.applies_to}",
    )
    if replaces:
        summary = f"Replaced decision {replaces} with {decision}"
        was = f"It was: {replaces.outcome} ({replaces.applies_to})"
        history.record("claim.decision_replaced", summary, subject=claim, by=by, at=now, note=was)
    if not claim.sandbox:
        told = {
            "account": claim.account.number,
            "claim_number": claim.number,
            "decision": decision_part(decision).written(),
        }
        announce(EventType.DECIDED, item=answering, event=event, **told)
    if claim.decision is None or (not decision.is_additional and decision.decided_at >= claim.decision.decided_at):
        Claim.objects.filter(pk=claim.pk).update(decision=decision)
        stage = ClaimObservationIn(
            stage="decision_recorded",
            stage_recorded_at=decision.decided_at,
            observed_at=now,
            record_type="coverage_decision",
        )
        observe(record=claim, observed=stage, by=by, now=now)
    return decision


def _displaced(claim: Claim, scope: str, is_additional: bool, at: datetime) -> Decision | None:
    standing = claim.standing_decisions()
    rivals = [one for one in standing[1:] if one.applies_to.lower() == scope.lower()] if is_additional else standing[:1]
    return next((one for one in rivals if one.decided_at <= at), None)


@transaction.atomic
def save_decisions(rows: Sequence[ClaimDecisionIn], *, by: object, now: datetime) -> int:
    """How many were new."""
    claims, before = by_number(Claim.objects.all(), (row.claim_number for row in rows)), Decision.objects.count()

    def record(row: ClaimDecisionIn) -> None:
        record_decision(claim=known(claims, row.claim_number, "claim_number"), decided=row, by=by, now=now)

    check_each(rows, record)
    return Decision.objects.count() - before
