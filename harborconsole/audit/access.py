"""Who opened or exported what. An entry holds ids and none of a customer's words, so it can outlive an erasure."""

from datetime import datetime, timedelta

from django.db import models

from harborconsole.audit import history
from harborconsole.audit.models import Event

# A page that polls, or that comes back after each action, is one look.
ONE_LOOK = timedelta(minutes=5)


class Access(models.TextChoices):
    OPENED = f"{history.ACCESS}opened", "Opened"
    EXPORTED = f"{history.ACCESS}exported", "Exported"


def record_opening(*, subject: models.Model, route: str, by: models.Model, now: datetime) -> None:
    looks = Event.objects.filter(subject=history.key_of(subject), action=Access.OPENED, data__person=by.pk)
    if not looks.filter(at__gt=now - ONE_LOOK).exists():
        _record(Access.OPENED, subject, route, by, now)


def record_export(*, subject: models.Model | None, route: str, by: models.Model, now: datetime) -> None:
    """A list is about no one thing, so its export is filed under the person who took it."""
    _record(Access.EXPORTED, subject or by, route, by, now)


def _record(access: Access, subject: models.Model, route: str, by: models.Model, now: datetime) -> None:
    # `by` is stored as a name, which two people may share.
    history.record(access.value, str(access.label), subject=subject, by=by, at=now, person=by.pk, route=route)
