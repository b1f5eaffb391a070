"""What teams are told. An event is stored with the change that it reports, and the worker delivers it."""

import uuid
from datetime import datetime
from typing import Any

from django.conf import settings

from harborconsole.audit.models import Event
from harborconsole.reviews.models import Batch, Delivery, EventType, Item, Team

ROUTED = "review.routed"


def described(item: Item) -> dict[str, Any]:
    return {
        "id": item.pk,
        "version": item.version,
        "queue": item.queue,
        "title": item.title,
        "account": item.account,
        "reference": item.reference,
        "conversation": item.conversation.name if item.conversation else None,
        "request_reference": item.request_reference or None,
        "team": item.team.slug if item.team else None,
        "due_at": item.due_at.isoformat(),
        "url": f"{settings.PUBLIC_URL}/items/{item.pk}/",
    }


def tell_of_routing(*, item: Item, team: Team, event: Event, with_mail: bool = True) -> None:
    data = described(item) | {"by": event.by, "note": event.note}
    if team.email and with_mail:
        _enqueue(ROUTED, data, item=item, team=team, channel=Delivery.Channel.EMAIL, at=event.at)
    if team.webhook_url:
        _enqueue(ROUTED, data, item=item, team=team, channel=Delivery.Channel.WEBHOOK, at=event.at)


def tell_of_batch(*, batch: Batch, now: datetime) -> None:
    """One e-mail for all its items. A webhook hears of each."""
    if batch.team.email:
        _enqueue(ROUTED, {}, batch=batch, team=batch.team, channel=Delivery.Channel.EMAIL, at=now)


def announce(kind: EventType, *, item: Item | None, event: Event, **more: Any) -> None:
    """To each team that has asked for this kind, whoever has the item."""
    for team in Team.objects.exclude(webhook_url=""):
        if kind in team.events:
            data = {"conversation": None, "request_reference": None} | (described(item) if item else {})
            data |= {"by": event.by, "note": event.note, **more}
            _enqueue(kind, data, item=item, team=team, channel=Delivery.Channel.WEBHOOK, at=event.at)


def _enqueue(
    kind: str,
    data: dict[str, Any],
    *,
    team: Team,
    channel: str,
    at: datetime,
    item: Item | None = None,
    batch: Batch | None = None,
) -> None:
    Delivery.objects.create(
        item=item,
        batch=batch,
        team=team,
        channel=channel,
        message_id=f"msg_{uuid.uuid4().hex}",
        payload={"type": kind, "timestamp": at.isoformat(), "data": data},
        due_at=at,
    )
