"""Route many items, and undo that. Each step is one short transaction, so that no other write waits long."""

import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import TypeVar

from django.db import transaction
from django.db.models import Q

from harborconsole.audit import history
from harborconsole.core.errors import ConflictError
from harborconsole.core.leases import Clock, claim_due
from harborconsole.masking.masker import masked
from harborconsole.reviews import actions
from harborconsole.reviews.events import tell_of_batch
from harborconsole.reviews.models import Batch, BatchItem, Delivery, Item, State, Team
from harborconsole.reviews.reservations import holder
from harborconsole.staff.models import User

T = TypeVar("T")

# One page of a list. Up to this many are done before their author is answered, so they need no worker.
AT_ONCE = 50
_STEP_ITEMS, _STEP_SECONDS = 25, 0.1
# SQLite keeps no line of waiting writers. One that has waited for a step tries again within 50 ms.
_PAUSE = timedelta(milliseconds=60)


def held_by_others(person: User, now: datetime) -> Q:
    is_reserved = Q(reserved_until__gt=now) & ~Q(reserved_by=person)
    return is_reserved | (Q(assignee__isnull=False) & ~Q(assignee=person))


@transaction.atomic
def start_batch(*, seen: Mapping[int, int], team: Team, note: str, query: str, by: User, now: datetime) -> Batch:
    """`seen` maps each item's id to the version that was shown or counted."""
    note = masked(note)
    batch = Batch.objects.create(
        team=team, note=note, query=query, wanted=list(seen.items()), size=len(seen), by=by, at=now, due_at=now
    )
    history.record("batch.started", f"Began to route {len(seen):,} to {team}", subject=batch, by=by, at=now, note=note)
    return batch


@transaction.atomic
def undo_batch(*, batch: Batch, by: User, now: datetime) -> None:
    """A batch that is still routing stops where it is."""
    if batch.by != by:
        raise ConflictError("batch", f"{batch} is {batch.by}'s to undo.")
    standing = Batch.objects.filter(pk=batch.pk, phase__in=[Batch.Phase.ROUTING, Batch.Phase.ROUTED])
    if not standing.update(phase=Batch.Phase.UNDOING, due_at=now):
        raise ConflictError("batch", f"{batch} has already been undone.")
    Delivery.objects.filter(batch=batch, sent_at=None).delete()
    history.record("batch.undone", "Undid it", subject=batch, by=by, at=now)


def run_if_small(batch: Batch, clock: Clock) -> None:
    while batch.size <= AT_ONCE and _step(batch.pk, batch.wanted, clock):
        time.sleep(_PAUSE.total_seconds())
    batch.refresh_from_db()


def run_due(clock: Clock) -> None:
    """Batches take a step each in turn, so that a small one does not wait for a large one to end."""
    while due := list(claim_due(Batch.objects.only("wanted"), clock=clock, lease=timedelta(seconds=30))):
        for batch in due:
            _step(batch.pk, batch.wanted, clock)
            time.sleep(_PAUSE.total_seconds())


@transaction.atomic
def _step(pk: int, wanted: list[tuple[int, int]], clock: Clock) -> bool:
    """Returns whether there is more to do. `wanted` is long and never changes, so it is read before the lock."""
    batch = Batch.objects.select_for_update().defer("wanted").get(pk=pk)
    if batch.phase == Batch.Phase.ROUTING:
        _route_some(batch, wanted[batch.position : batch.position + _STEP_ITEMS], clock())
    elif batch.phase == Batch.Phase.UNDOING:
        _undo_some(batch, clock())
    batch.due_at = clock() + _PAUSE if batch.is_running else None
    batch.save(update_fields=["position", "phase", "due_at"])
    return batch.is_running


def _route_some(batch: Batch, wanted: list[tuple[int, int]], now: datetime) -> None:
    items = _locked(pk for pk, _ in wanted)
    for pk, version in _while_in_time(wanted):
        if item := items.get(pk):
            why = _route(batch, item, version, now)
            result = BatchItem.Result.LEFT if why else BatchItem.Result.ROUTED
            BatchItem.objects.create(batch=batch, item=item, result=result, version=item.version, why=why)
        batch.position += 1
    if batch.position == batch.size:
        batch.phase = Batch.Phase.ROUTED
        if batch.rows.filter(result=BatchItem.Result.ROUTED).exists():
            tell_of_batch(batch=batch, now=now)


def _route(batch: Batch, item: Item, version: int, now: datetime) -> str:
    """Why it was left alone, or nothing."""
    try:
        actions.expect(item, version, "route")
    except ConflictError as refusal:
        return refusal.message
    if why := _held(item, batch.by, now):
        return why
    if item.state == State.ROUTED and item.team_id == batch.team_id:
        return f"Item {item} is already with {batch.team}."
    actions.route(item=item, version=version, team=batch.team, note=batch.note, by=batch.by, now=now, with_mail=False)
    return ""


def _undo_some(batch: Batch, now: datetime) -> None:
    routed = batch.rows.filter(result=BatchItem.Result.ROUTED)
    rows = list(routed.order_by("pk")[:_STEP_ITEMS])
    items = _locked(row.item_id for row in rows)
    for row in _while_in_time(rows):
        row.why = _undo(batch, items[row.item_id], row.version, now)
        row.result = BatchItem.Result.STAYED if row.why else BatchItem.Result.UNDONE
        row.save(update_fields=["result", "why"])
    if not routed.exists():
        batch.phase = Batch.Phase.UNDONE


def _undo(batch: Batch, item: Item, version: int, now: datetime) -> str:
    """Why it stays, or nothing."""
    if item.version == version and (why := _held(item, batch.by, now)):
        return why
    try:
        actions.undo(item=item, version=version, by=batch.by, now=now)
    except ConflictError as refusal:
        return refusal.message
    return ""


def _held(item: Item, person: User, now: datetime) -> str:
    others = [one for one in (holder(item, now), item.assignee) if one and one != person]
    return f"{others[0]} has item {item}." if others else ""


def _locked(ids: Iterable[int]) -> dict[int, Item]:
    return Item.objects.select_for_update().order_by("pk").in_bulk(list(ids))


def _while_in_time(values: list[T]) -> Iterator[T]:
    """On a busy machine a step does less, and takes no longer."""
    deadline = time.monotonic() + _STEP_SECONDS
    for value in values:
        yield value
        if time.monotonic() > deadline:
            return
