"""How the rest of the console opens and closes items."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction

from harborconsole.audit import history
from harborconsole.reviews.actions import apply_change, resolution
from harborconsole.reviews.events import announce
from harborconsole.reviews.models import UNRESOLVED, EventType, Item, ItemOutcome, Queue, QueueSettings, Standing, State
from harborconsole.reviews.triage import RETRIED_WITHIN, triage
from harborconsole.reviews.wordings import wording_key


@dataclass(frozen=True, slots=True)
class Party:
    """Whose problem it is. A designer's sandbox opens no items."""

    account: str = ""
    name: str = ""
    sandbox: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class NewItem:
    queue: Queue
    kind: str
    subject_id: int
    # Tells apart the problems of one kind that one subject has, where it can have several.
    occurrence: int = 0
    title: str
    party: Party
    reference: str = ""
    rule: str = ""
    wording: str = ""
    closes_itself: bool = False
    standing: str = ""
    product: str = ""
    conversation_id: int | None = None
    request_reference: str = ""


def key_of(kind: str, subject_id: int, occurrence: int = 0) -> str:
    return f"{kind}:{subject_id}:{occurrence}"


def due_hours(queue: Queue) -> int:
    return QueueSettings.objects.get(queue=queue).due_hours


@transaction.atomic(savepoint=False)
def open_item(problem: NewItem, *, now: datetime, again: str = "") -> Item | None:
    """One item per problem. With `again`, the reason, a resolved one is reopened."""
    if problem.party.sandbox:
        return None
    times = {"opened_at": now, "due_at": now + timedelta(hours=due_hours(problem.queue))}
    item, created = Item.objects.select_for_update().get_or_create(
        key=key_of(problem.kind, problem.subject_id, problem.occurrence),
        defaults={
            "queue": problem.queue,
            "kind": problem.kind,
            "subject_id": problem.subject_id,
            "title": problem.title[:300],
            "rule": problem.rule,
            "wording": problem.wording[:200],
            "wording_key": wording_key(problem.rule, problem.wording) if problem.rule else "",
            "account": problem.party.account,
            "customer": problem.party.name,
            "reference": problem.reference[:80],
            "closes_itself": problem.closes_itself,
            "standing": problem.standing,
            "product": problem.product.lower()[:80],
            "conversation_id": problem.conversation_id,
            "request_reference": problem.request_reference,
            "triage_at": now + RETRIED_WITHIN if problem.standing == Standing.RETRYING else None,
            **times,
        },
    )
    if created:
        event = history.record("review.opened", "Opened", subject=item, by=history.SYSTEM, at=now)
        announce(EventType.OPENED, item=item, event=event)
    elif again and item.state == State.RESOLVED:
        changes = {
            "state": State.OPEN,
            "team_id": None,
            "assignee_id": None,
            "title": problem.title[:300],
            **resolution(item, None),
            **times,
        }
        apply_change(item, "review.recurred", f"Reopened: {again}", changes, by=history.SYSTEM, now=now)
    else:
        return item
    if item.standing != Standing.RETRYING:
        triage(item, now=now)
    return item


@transaction.atomic(savepoint=False)
def close_items(
    kind: str, subject_ids: Collection[int], *, why: str, by: object, now: datetime, note: str = ""
) -> None:
    keys = [key_of(kind, subject_id) for subject_id in subject_ids]
    for item in Item.objects.select_for_update().filter(key__in=keys, state__in=UNRESOLVED):
        changes = {"state": State.RESOLVED, **resolution(item, now, ItemOutcome.SETTLED)}
        apply_change(item, "review.closed", f"Closed: {why}", changes, by=by, now=now, note=note)
