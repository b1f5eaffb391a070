"""Route many items at once: exactly those that were shown or counted, at the versions that were."""

import re

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from harborconsole.console.forms import line
from harborconsole.console.pages import Request, page, posted, show, status_of
from harborconsole.console.queues import list_url, matching
from harborconsole.reviews import actions
from harborconsole.reviews.models import UNRESOLVED, QueueSettings, Team
from harborconsole.staff.permissions import Can

MOST_ITEMS = 2_000
_LAST_ROUTING = "last_routing"
_SEEN = re.compile(r"\b(\d{1,18}):(\d{1,9})\b")


class BulkForm(forms.Form):
    team = forms.ModelChoiceField(Team.objects.all(), empty_label=None)
    note = line("Note", required=False)


@page(Can.WORK)
def route_many(request: Request) -> HttpResponse:
    """A GET counts the items that match, and puts that very set into the form."""
    query = QueryDict(request.POST.get("query", "")) if posted(request) else request.GET
    default = QueueSettings.objects.filter(queue=query.get("queue", "")).values_list("default_team", flat=True).first()
    form = BulkForm(posted(request), initial={"team": default})
    if form.is_bound:
        seen = _parsed(" ".join(request.POST.getlist("seen")))
    else:
        seen = dict(
            matching(query).filter(state__in=UNRESOLVED).order_by("due_at").values_list("pk", "version")[:MOST_ITEMS]
        )
    if not seen:
        messages.error(request, "No items were selected.")
        return redirect(list_url(query))
    if form.is_valid():
        routed, refusals = actions.act_on_many(
            actions.route, seen=seen, **form.cleaned_data, by=request.user, now=timezone.now()
        )
        request.session[_LAST_ROUTING] = [_written(routed), list_url(query)]
        told = f"Routed {len(routed):,} item{pluralize(routed)} to {form.cleaned_data['team']}."
        messages.success(request, told, extra_tags=reverse("undo-many") if routed else "")
        return _finish(request, refusals, list_url(query))
    context = {
        "form": form,
        "count": len(seen),
        "capped": len(seen) == MOST_ITEMS,
        "seen": _written(seen),
    }
    return show(
        request,
        "queues/bulk.html",
        {**context, "query": query.urlencode(), "back": list_url(query)},
        status=status_of(form),
    )


@page(Can.WORK)
@require_POST
def undo_many(request: Request) -> HttpResponse:
    routed, back = request.session.pop(_LAST_ROUTING, ["", reverse("items")])
    undone, refusals = actions.act_on_many(actions.undo, seen=_parsed(routed), by=request.user, now=timezone.now())
    messages.success(request, f"Undid the routing of {len(undone):,} item{pluralize(undone)}.")
    return _finish(request, refusals, back)


def _finish(request: Request, refusals: list[str], back: str) -> HttpResponse:
    return show(request, "queues/bulk.html", {"refusals": refusals, "back": back}) if refusals else redirect(back)


def _written(versions: dict[int, int]) -> str:
    return " ".join(f"{pk}:{version}" for pk, version in versions.items())


def _parsed(written: str) -> dict[int, int]:
    return {int(pk): int(version) for pk, version in _SEEN.findall(written)[:MOST_ITEMS]}
