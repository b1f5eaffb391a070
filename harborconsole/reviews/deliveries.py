"""Send the deliveries that are due, by e-mail or webhook."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus

import httpx
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Q
from django.utils.http import parse_http_date_safe
from standardwebhooks import Webhook

from harborconsole.audit import history
from harborconsole.core.leases import Clock, backoff, claim_due
from harborconsole.reviews.mails import mail_for
from harborconsole.reviews.models import Delivery, Team

# With the back-off, about three days.
MOST_ATTEMPTS = 84
_TIMEOUT_SECONDS = 10
_LONGEST_WAIT_SECONDS = 24 * 60 * 60
# Neither sent, due nor failing.
_GIVEN_UP = {"due_at": None, "error": ""}


@dataclass(frozen=True, slots=True)
class _Failure:
    why: str
    # How long the receiver asked to be left alone.
    wait: timedelta = timedelta()
    is_final: bool = False


def send_due(clock: Clock) -> None:
    for delivery in claim_due(Delivery.objects.select_related("team"), clock=clock, lease=timedelta(minutes=1)):
        this = Delivery.objects.filter(pk=delivery.pk)
        if not delivery.team.addresses[delivery.channel]:
            this.update(**_GIVEN_UP)
        elif failure := _send(delivery, clock()):
            wait = max(backoff(delivery.attempts, longest=timedelta(hours=1)), failure.wait)
            is_last = failure.is_final or delivery.attempts >= MOST_ATTEMPTS
            # It may have been given up on while it was being tried.
            this.exclude(due_at=None).update(error=failure.why[:200], due_at=None if is_last else clock() + wait)
        else:
            this.update(error="", due_at=None, sent_at=clock())


def retry_now(*, delivery: Delivery, now: datetime) -> None:
    Delivery.objects.filter(pk=delivery.pk, sent_at=None).update(due_at=now)


@transaction.atomic
def give_up(*, team: Team, by: object, now: datetime, channels: Collection[str] = Delivery.Channel.values) -> int:
    """On those of a team's deliveries that are failing. The items stay in its inbox."""
    failing = Delivery.objects.filter(~Q(error=""), team=team, channel__in=channels)
    if count := failing.update(**_GIVEN_UP):
        history.record("deliveries.given_up", f"Gave up on failing deliveries: {count:,}", subject=team, by=by, at=now)
    return count


def give_up_on_removed_addresses(*, team: Team, by: object, now: datetime) -> None:
    give_up(team=team, channels=[name for name, address in team.addresses.items() if not address], by=by, now=now)


def _send(delivery: Delivery, now: datetime) -> _Failure | None:
    try:
        return _mail(delivery) if delivery.channel == Delivery.Channel.EMAIL else _post(delivery, now)
    except (OSError, httpx.HTTPError, httpx.InvalidURL) as error:
        return _Failure(f"Could not be reached ({type(error).__name__})")


def _mail(delivery: Delivery) -> _Failure | None:
    sent = EmailMessage(*mail_for(delivery), to=[delivery.team.email]).send()
    return None if sent else _Failure("The mail server did not take it")


def _post(delivery: Delivery, now: datetime) -> _Failure | None:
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
        if response.is_success:
            return None
        if response.status_code == HTTPStatus.GONE:
            return _Failure("Answered 410, which says that this address is gone for good", is_final=True)
        return _Failure(f"Answered {response.status_code}", _asked_wait(response.headers.get("Retry-After", ""), now))


def _asked_wait(retry_after: str, now: datetime) -> timedelta:
    """Retry-After is a number of seconds or a date (RFC 9110, 10.2.3)."""
    until = parse_http_date_safe(retry_after)
    seconds = float(retry_after) if retry_after.isdecimal() else until - now.timestamp() if until else 0
    return timedelta(seconds=min(seconds, _LONGEST_WAIT_SECONDS))
