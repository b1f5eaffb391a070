"""What people do with items. Each action names the version that its author saw."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F

from harborconsole.audit import history
from harborconsole.audit.models import Event
from harborconsole.core.errors import ConflictError
from harborconsole.masking.masker import masked
from harborconsole.reviews.events import ROUTED, announce, tell_of_routing
from harborconsole.reviews.models import EventType, Item, ItemOutcome, Standing, State, Team
from harborconsole.staff.models import User

# Each action, and the states in which it can be taken.
TRANSITIONS = {
    "route": {State.OPEN, State.ROUTED},
    "assign": {State.OPEN, State.ROUTED},
    "send_back": {State.ROUTED},
    "resolve": {State.OPEN, State.ROUTED},
    "reopen": {State.RESOLVED},
}
_UNDOABLE = ("review.routed", "review.assigned", "review.sent_back", "review.resolved", "review.reopened")
_RESTORED = (
    "state",
    "team_id",
    "assignee_id",
    "outcome",
    "resolved_at",
    "seconds_to_resolve",
    "standing",
    "answered_at",
)


class ChangedMeanwhileError(ConflictError):
    def __init__(self, item: Item, seen_version: int) -> None:
        since = [event for event in history.history_of([item]) if event.data.get("version", 0) > seen_version]
        what = "; ".join(map(str, since)) or "it is not at that version"
        super().__init__("version", f"Item {item} changed while you had it open. {what}.")


def available(item: Item) -> set[str]:
    actions = {action for action, states in TRANSITIONS.items() if item.state in states}
    return actions - {"resolve", "reopen"} if item.closes_itself else actions


def resolution(item: Item, at: datetime | None, outcome: str = "") -> dict[str, Any]:
    seconds = max(0, int((at - item.opened_at).total_seconds())) if at else None
    return {"resolved_at": at, "seconds_to_resolve": seconds, "outcome": outcome}


def apply_change(
    item: Item, action: str, summary: str, changes: Mapping[str, Any], *, by: object, now: datetime, note: str = ""
) -> Event:
    """The one place where an item changes. The caller holds a transaction."""
    before = {
        name: value.isoformat() if isinstance(value := getattr(item, name), datetime) else value for name in _RESTORED
    }
    was, had_by, note = item.state, item.team, masked(note)
    released = {"reserved_by": None, "reserved_until": None}
    if not Item.objects.filter(pk=item.pk, version=item.version).update(
        version=F("version") + 1, **changes, **released
    ):
        raise ChangedMeanwhileError(item, item.version)
    item.refresh_from_db()
    person = by.pk if isinstance(by, User) else None
    event = history.record(
        action, summary, subject=item, by=by, at=now, note=note, version=item.version, before=before, person=person
    )
    if was == State.RESOLVED != item.state:
        announce(EventType.OPENED, item=item, event=event)
    elif item.state == State.RESOLVED != was:
        announce(EventType.RESOLVED, item=item, event=event, outcome=item.outcome)
    elif had_by and item.team != had_by:
        announce(EventType.TAKEN_BACK, item=item, event=event, taken_from=had_by.slug)
    return event


def expect(item: Item, version: int, action: str = "") -> None:
    if item.version != version:
        raise ChangedMeanwhileError(item, version)
    if action and action not in available(item):
        why = (
            "ends when its cause does"
            if item.closes_itself and item.state in TRANSITIONS[action]
            else f"is {item.state}"
        )
        raise ConflictError("state", f"Item {item} {why}, so you cannot {action.replace('_', ' ')} it.")


@transaction.atomic
def route(
    *, item: Item, version: int, team: Team, note: str, by: object, now: datetime, with_mail: bool = True
) -> Event:
    expect(item, version, "route")
    changes = {"state": State.ROUTED, "team_id": team.pk, "assignee_id": None}
    event = apply_change(item, "review.routed", f"Routed to {team}", changes, by=by, now=now, note=note)
    tell_of_routing(item=item, team=team, event=event, with_mail=with_mail)
    return event


@transaction.atomic
def assign(*, item: Item, version: int, assignee: User | None, by: object, now: datetime) -> Event:
    expect(item, version, "assign")
    summary = f"Assigned to {assignee}" if assignee else "Unassigned"
    return apply_change(item, "review.assigned", summary, {"assignee_id": assignee and assignee.pk}, by=by, now=now)


@transaction.atomic
def send_back(*, item: Item, version: int, note: str, by: object, now: datetime) -> Event:
    expect(item, version, "send_back")
    changes = {"state": State.OPEN, "team_id": None, "assignee_id": None}
    return apply_change(item, "review.sent_back", f"Sent back by {item.team}", changes, by=by, now=now, note=note)


@transaction.atomic
def resolve(*, item: Item, version: int, outcome: str, reason: str, by: object, now: datetime) -> Event:
    expect(item, version, "resolve")
    changes = {"state": State.RESOLVED, **resolution(item, now, outcome)}
    if outcome == ItemOutcome.CUSTOMER_CONTACTED and item.standing == Standing.WAITING:
        changes |= {"standing": Standing.TOLD, "answered_at": now}
    return apply_change(
        item, "review.resolved", f"Resolved: {ItemOutcome(outcome).label.lower()}", changes, by=by, now=now, note=reason
    )


@transaction.atomic
def reopen(*, item: Item, version: int, note: str, by: object, now: datetime) -> Event:
    expect(item, version, "reopen")
    changes = {"state": State.OPEN, "team_id": None, **resolution(item, None)}
    return apply_change(item, "review.reopened", "Reopened", changes, by=by, now=now, note=note)


def annotate(*, item: Item, note: str, by: object, now: datetime) -> Event:
    """A note changes nothing, so it never gets in the way of a colleague's action."""
    return history.record("review.noted", "Added a note", subject=item, by=by, at=now, note=masked(note))


def can_undo(event: Event, item: Item, person: User) -> bool:
    return event.action in _UNDOABLE and event.data["version"] == item.version and event.data["person"] == person.pk


@transaction.atomic
def undo(*, item: Item, version: int, by: User, now: datetime) -> Event:
    """Take back one's own last change, if nobody has changed the item since."""
    expect(item, version)
    slip = next((event for event in history.history_of([item]) if can_undo(event, item, by)), None)
    if slip is None:
        raise ConflictError("version", f"The last change to item {item} is not yours to undo.")
    if slip.action == "review.routed":
        item.deliveries.filter(sent_at=None, payload__type=ROUTED, payload__data__version=version).delete()
    return apply_change(item, "review.undone", f"Undid “{slip.summary}”", slip.data["before"], by=by, now=now)
