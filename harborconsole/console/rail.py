"""The left rail, and the warnings that every page carries."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from harborconsole.console.pages import Request, page
from harborconsole.operations.models import Heartbeat
from harborconsole.reviews.models import UNRESOLVED, Delivery, Item, Queue, State, Team
from harborconsole.staff.permissions import Can, allowed
from harborconsole.studio.models import Version


class Rail:
    """Lazy, so that a partial which shows none of this asks for none of it."""

    @cached_property
    def queues(self) -> list[tuple[Queue, int]]:
        counts = dict(Item.objects.filter(state__in=UNRESOLVED).values_list("queue").annotate(Count("pk")))
        return [(queue, counts.get(queue, 0)) for queue in Queue]

    @cached_property
    def teams(self) -> list[tuple[Team, int]]:
        counts = dict(Item.objects.filter(state=State.ROUTED).values_list("team").annotate(Count("pk")))
        return [(team, counts.get(team.pk, 0)) for team in Team.objects.all()]

    @cached_property
    def worker_is_running(self) -> bool:
        return Heartbeat.worker_is_running(timezone.now())

    @cached_property
    def failing_deliveries(self) -> int:
        return Delivery.objects.exclude(error="").count()

    @cached_property
    def proposal(self) -> Version | None:
        return Version.objects.filter(state=Version.State.PROPOSED).only("number", "author").first()


def context(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    return {
        "rail": Rail(),
        "can": {action.value: allowed(user, action) for action in Can},
        "demo": settings.DEMO,
        "here": request.path,
        "in_studio": _opens_on_the_studio(request.path, user),
    }


def _opens_on_the_studio(path: str, user: object) -> bool:
    """A laptop's screen has room for the queues or the studio. Away from both, it shows the one that a person needs."""
    if path.startswith(("/queues/", "/teams/", "/items/", "/spot-checks/")):
        return False
    return path.startswith("/studio/") or (allowed(user, Can.DESIGN) and not allowed(user, Can.WORK))


@page(Can.VIEW)
def counts(request: Request) -> HttpResponse:
    return render(request, "rail/counts.html", {"here": request.GET.get("here", "")})
