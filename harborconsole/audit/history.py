"""Write and read the history. A change and its entry share one transaction."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Model, QuerySet

from harborconsole.audit.models import Event
from harborconsole.audit.seals import reword

SYSTEM = "Harbor Console"
# In `by`, between a person and the name of the file that they imported.
IMPORTING = ", importing "
# The start of each action that only looked at its subject.
ACCESS = "access."


def key_of(subject: Model) -> str:
    return f"{subject._meta.label_lower}:{subject.pk}"


def entry(action: str, summary: str, *, subject: Model, by: object, at: datetime, note: str = "", **data: Any) -> Event:
    """Unsaved, for `bulk_create`."""
    return Event(action=action, summary=summary, subject=key_of(subject), by=str(by)[:200], at=at, note=note, data=data)


def record(
    action: str, summary: str, *, subject: Model, by: object, at: datetime, note: str = "", **data: Any
) -> Event:
    event = entry(action, summary, subject=subject, by=by, at=at, note=note, **data)
    event.save()
    return event


def erase(keys: Iterable[str], *, why: str, by: object, now: datetime) -> None:
    """Remove the words of these subjects' entries. Who did what and when stays, and so does who looked."""
    events = list(Event.objects.filter(subject__in=keys).exclude(action__startswith=ACCESS))
    for event in events:
        event.by, event.summary, event.note, event.data = event.by.partition(IMPORTING)[0], "Erased", "", {}
    reword(events, why=why, by=by, now=now)


def history_of(subjects: Iterable[Model]) -> QuerySet[Event]:
    """What was done to them, without who looked at them."""
    events = Event.objects.filter(subject__in=[key_of(subject) for subject in subjects])
    return events.exclude(action__startswith=ACCESS).order_by("id")
