"""A conflict opens by itself, and only the claims owner's resolution closes it."""

from datetime import datetime

from django.db import transaction

from guards import ledger
from harborconsole.billing.inputs import ObservationIn
from harborconsole.billing.models import Conflict, Line, Resolution
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.records.models import Policy
from harborconsole.reviews.actions import apply_change, expect
from harborconsole.reviews.models import Item, Queue
from harborconsole.reviews.problems import NewItem, close_items, key_of, open_item
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require

ITEM_KIND = "conflict"


def open_conflict(*, policy: Policy, row: ObservationIn, now: datetime) -> None:
    conflict, _ = Conflict.objects.update_or_create(
        policy=policy, source=row.source, subject=row.subject, revision=row.revision, defaults={"is_open": True}
    )
    states = " and as ".join(observation.state for observation in conflict.observations())
    problem = NewItem(
        queue=Queue.CONFLICTS,
        kind=ITEM_KIND,
        subject_id=conflict.pk,
        title=f"The {row.source} source gave revision {row.revision} of {policy} as {states}",
        party=policy.account.party,
        reference=policy.number,
        product=policy.product,
        closes_itself=True,
    )
    open_item(problem, now=now, again=f"the source now gives that revision as {row.state} too")


@transaction.atomic
def resolve_conflict(
    *, conflict: Conflict, seen_states: int, standing: str, reason: str, reference: str, by: User, now: datetime
) -> None:
    """`standing` is the state that stands, or empty where the source withdrew them all. Every observation stays."""
    require(by, Can.DECIDE)
    Policy.objects.select_for_update().get(pk=conflict.policy_id)
    conflict.refresh_from_db()
    if not conflict.is_open:
        last = conflict.resolutions.latest("pk")
        raise ConflictError("standing", f"{last.by} resolved this conflict while you had it open: {last}.")
    if conflict.observations().count() != seen_states:
        raise ConflictError(
            "standing", "The source gave a further state while you had this open. Look again before you resolve it."
        )
    resolution = _settle(conflict, standing=standing, reason=reason, reference=reference, by=by, now=now)
    close_items(ITEM_KIND, [conflict.pk], why=str(resolution), note=_note(resolution), by=by, now=now)


@transaction.atomic
def change_resolution(
    *, conflict: Conflict, version: int, standing: str, reason: str, reference: str, by: User, now: datetime
) -> None:
    """Correct a wrong choice. `version` is that of the conflict's item. The earlier resolution is kept."""
    require(by, Can.DECIDE)
    Policy.objects.select_for_update().get(pk=conflict.policy_id)
    conflict.refresh_from_db()
    item = Item.objects.get(key=key_of(ITEM_KIND, conflict.pk))
    expect(item, version)
    if conflict.is_open:
        raise ConflictError("standing", "This conflict is open, so there is no resolution to change.")
    earlier = conflict.resolutions.latest("pk")
    if standing == conflict.standing:
        raise RefusedError("standing", f"That is the resolution already: {earlier}.")
    resolution = _settle(conflict, standing=standing, reason=reason, reference=reference, by=by, now=now)
    summary = f"Changed the resolution: {resolution}. Before, it was: {earlier}"
    apply_change(item, "review.corrected", summary, {}, by=by, now=now, note=_note(resolution))


def _settle(conflict: Conflict, *, standing: str, reason: str, reference: str, by: User, now: datetime) -> Resolution:
    states = sorted(observation.state for observation in conflict.observations())
    if standing and standing not in states:
        raise RefusedError("standing", f"The source never gave “{standing}” for this revision.")
    conflict.is_open, conflict.explained, conflict.standing = False, states, standing
    conflict.save()
    if line := Line.objects.filter(**conflict.same_line, revision=conflict.revision).first():
        line.observed_at = ledger.selection(
            line.source, line.subject, line.revision, ledger.Revision(line.seen).resolved(standing)
        ).observed_at
        line.save()
    return Resolution.objects.create(
        conflict=conflict, standing=standing, reason=reason, reference=reference, by=str(by), at=now
    )


def _note(resolution: Resolution) -> str:
    return f"{resolution.reason} (source's reference: {resolution.reference})"
