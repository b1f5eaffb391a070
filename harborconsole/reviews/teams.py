"""Teams, and the ones that a new console starts with."""

import base64
import secrets
from typing import Any

from django.utils.text import slugify

from harborconsole.reviews.models import Queue, QueueSettings, Team

_DEFAULTS = {
    Queue.BLOCKED: ("Conversation design", 24),
    Queue.STALE: ("Case team", 24),
    Queue.SCANNING: ("Claims intake", 4),
    Queue.CONFLICTS: ("Billing", 24),
    Queue.REQUESTS: ("Claims service", 48),
}


def new_webhook_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def create_defaults(**_: Any) -> None:
    for queue, (name, due_hours) in _DEFAULTS.items():
        if not QueueSettings.objects.filter(queue=queue).exists():
            team, _created = Team.objects.get_or_create(
                slug=slugify(name), defaults={"name": name, "webhook_secret": new_webhook_secret()}
            )
            QueueSettings.objects.create(queue=queue, default_team=team, due_hours=due_hours)
