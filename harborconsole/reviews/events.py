"""What teams are told. An event is stored with the change that it reports, and the worker delivers it."""

import uuid
from datetime import datetime
from typing import Any

from django.conf import settings

from harborconsole.audit.models import Event
from harborconsole.reviews.models import Delivery, EventType, Item, Team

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


def tell_of_routing(*, item: Item, team: Team, event: Event) -> None:
    data = described(item) | {"by": event.by, "note": event.note}
    for channel, address in ((Delivery.Channel.EMAIL, team.email), (Delivery.Channel.WEBHOOK, team.webhook_url)):
        if address:
            _enqueue(ROUTED, data, item=item, team=team, channel=channel, at=event.at)


def announce(kind: EventType, *, item: Item | None, event: Event, **more: Any) -> None:
    """To each team that has asked for this kind, whoever has the item."""
    for team in Team.objects.exclude(webhook_url=""):
        if kind in team.events:
            data = {"conversation": None, "request_reference": None} | (described(item) if item else {})
            data |= {"by": event.by, "note": event.note, **more}
            _enqueue(kind, data, item=item, team=team, channel=Delivery.Channel.WEBHOOK, at=event.at)


def _enqueue(kind: str, data: dict[str, Any], *, item: Item | None, team: Team, channel: str, at: datetime) -> None:
    payload = {"type": kind, "timestamp": at.isoformat(), "data": data}
    Delivery.objects.create(
        item=item, team=team, channel=channel, message_id=f"msg_{uuid.uuid4().hex}", payload=payload, due_at=at
    )
