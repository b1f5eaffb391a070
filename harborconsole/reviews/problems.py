"""How the rest of the console opens and closes items."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction

from harborconsole.audit import history
from harborconsole.reviews.actions import apply_change, resolution
from harborconsole.reviews.models import UNRESOLVED, Item, ItemOutcome, Queue, QueueSettings, State

_NOT_WORDING = re.compile(r"\S*\d\S*|\W+")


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
            "wording_key": _wording_key(problem.wording),
            "account": problem.party.account,
            "customer": problem.party.name,
            "reference": problem.reference[:80],
            "closes_itself": problem.closes_itself,
            "standing": problem.standing,
            **times,
        },
    )
    if created:
        history.record("review.opened", "Opened", subject=item, by=history.SYSTEM, at=now)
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
    return item


def _wording_key(wording: str) -> str:
    return hashlib.sha256(" ".join(_NOT_WORDING.sub(" ", wording.casefold()).split()).encode()).hexdigest()[:16]


@transaction.atomic(savepoint=False)
def close_items(
    kind: str, subject_ids: Collection[int], *, why: str, by: object, now: datetime, note: str = ""
) -> None:
    keys = [key_of(kind, subject_id) for subject_id in subject_ids]
    for item in Item.objects.select_for_update().filter(key__in=keys, state__in=UNRESOLVED):
        changes = {"state": State.RESOLVED, **resolution(item, now, ItemOutcome.SETTLED)}
        apply_change(item, "review.closed", f"Closed: {why}", changes, by=by, now=now, note=note)
