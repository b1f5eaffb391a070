"""Teams, and the ones that a new console starts with."""

import base64
import secrets
from typing import Any

from django.utils.text import slugify

from harborconsole.reviews.models import Queue, QueueSettings, Team
from harborconsole.staff.models import Role, User
from harborconsole.staff.permissions import Can, refusal_of, roles_that

_DEFAULTS = {
    Queue.BLOCKED: ("Conversation design", 24),
    Queue.STALE: ("Case team", 24),
    Queue.SCANNING: ("Claims intake", 4),
    Queue.CONFLICTS: ("Billing", 24),
    Queue.REQUESTS: ("Claims service", 48),
}


def new_webhook_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def roles_in(team: Team | None) -> list[Role]:
    """The roles that may work on what a team has. No team stands for the queues."""
    has_designers = team is not None and team.worked_by == Team.Workers.DESIGNERS_TOO
    return [*roles_that(Can.WORK), *([Role.DESIGNER] if has_designers else [])]


def works_in(team: Team | None, person: User) -> bool:
    return person.is_active and person.role in roles_in(team)


def require_works_in(team: Team | None, person: User) -> None:
    if not works_in(team, person):
        raise refusal_of(Can.WORK)


def create_defaults(**_: Any) -> None:
    for queue, (name, due_hours) in _DEFAULTS.items():
        if not QueueSettings.objects.filter(queue=queue).exists():
            worked_by = Team.Workers.DESIGNERS_TOO if queue == Queue.BLOCKED else Team.Workers.OPERATORS
            team, _created = Team.objects.get_or_create(
                slug=slugify(name),
                defaults={"name": name, "webhook_secret": new_webhook_secret(), "worked_by": worked_by},
            )
            QueueSettings.objects.create(queue=queue, default_team=team, due_hours=due_hours)
