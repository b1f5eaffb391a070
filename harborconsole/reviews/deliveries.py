"""Tell a team that an item was routed to it. A delivery is stored with the routing and sent by the worker."""

import json
import uuid
from datetime import datetime, timedelta

import httpx
from django.conf import settings
from django.core.mail import EmailMessage
from standardwebhooks import Webhook

from harborconsole.audit.models import Event
from harborconsole.core.leases import Clock, backoff, claim_due
from harborconsole.reviews.models import Delivery, Item, Team

# With the back-off, about three days.
MOST_ATTEMPTS = 84
_TIMEOUT_SECONDS = 10


def enqueue(*, item: Item, team: Team, event: Event) -> None:
    data = {
        "id": item.pk,
        "version": item.version,
        "queue": item.queue,
        "title": item.title,
        "account": item.account,
        "reference": item.reference,
        "team": team.slug,
        "by": event.by,
        "note": event.note,
        "due_at": item.due_at.isoformat(),
        "url": f"{settings.PUBLIC_URL}/items/{item.pk}/",
    }
    payload = {"type": "review.routed", "timestamp": event.at.isoformat(), "data": data}
    for channel, address in ((Delivery.Channel.EMAIL, team.email), (Delivery.Channel.WEBHOOK, team.webhook_url)):
        if address:
            Delivery.objects.create(
                item=item,
                team=team,
                channel=channel,
                message_id=f"msg_{uuid.uuid4().hex}",
                payload=payload,
                due_at=event.at,
            )


def send_due(clock: Clock) -> None:
    for delivery in claim_due(Delivery.objects.select_related("team"), clock=clock, lease=timedelta(minutes=1)):
        this = Delivery.objects.filter(pk=delivery.pk)
        if error := _send(delivery, clock()):
            retry_at = clock() + backoff(delivery.attempts, longest=timedelta(hours=1))
            this.update(error=error[:200], due_at=retry_at if delivery.attempts < MOST_ATTEMPTS else None)
        else:
            this.update(error="", due_at=None, sent_at=clock())


def retry_now(*, delivery: Delivery, now: datetime) -> None:
    Delivery.objects.filter(pk=delivery.pk, sent_at=None).update(due_at=now)


def _send(delivery: Delivery, now: datetime) -> str:
    """Why it failed, or nothing."""
    try:
        return _mail(delivery) if delivery.channel == Delivery.Channel.EMAIL else _post(delivery, now)
    except (OSError, httpx.HTTPError, httpx.InvalidURL) as error:
        return f"Could not be reached ({type(error).__name__})"


def _mail(delivery: Delivery) -> str:
    data = delivery.payload["data"]
    subject = " ".join(f"Item #{data['id']}: {data['title']}".split())
    body = (
        f"{data['by']} routed this to {delivery.team}.\n\n{data['title']}\n{data['note']}\n\nDue "
        f"{data['due_at']}\n{data['url']}\n"
    )
    return "" if EmailMessage(subject, body, to=[delivery.team.email]).send() else "The team has no e-mail address"


def _post(delivery: Delivery, now: datetime) -> str:
    body = json.dumps(delivery.payload)
    headers = {
        "content-type": "application/json",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(delivery.team.webhook_secret).sign(delivery.message_id, now, body),
    }
    with httpx.stream(
        "POST", delivery.team.webhook_url, content=body, headers=headers, timeout=_TIMEOUT_SECONDS
    ) as response:
        return "" if response.is_success else f"Answered {response.status_code}"
