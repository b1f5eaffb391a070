"""Route many items at once: exactly those that were shown or counted, at the versions that were."""

import re
from collections import Counter

from django import forms
from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from harborconsole.audit.history import history_of
from harborconsole.console import lists
from harborconsole.console.forms import line
from harborconsole.console.once import SHOWN_AT
from harborconsole.console.pages import Request, page, posted, show, status_of
from harborconsole.console.queues import list_url, matching
from harborconsole.core.errors import RefusedError
from harborconsole.reviews import batches
from harborconsole.reviews.models import (
    MOST_URGENT_FIRST,
    UNRESOLVED,
    Batch,
    BatchItem,
    Item,
    QueueSettings,
    State,
    Team,
)
from harborconsole.staff.permissions import Can

# Their ids and versions travel in the form, and a request may hold 1 MB.
MOST_ITEMS = 50_000
_SEEN = re.compile(r"\b(\d{1,18}):(\d{1,9})\b")


class BulkForm(forms.Form):
    team = forms.ModelChoiceField(Team.objects.all(), empty_label=None)
    note = line("Note", required=False)


@page(Can.WORK)
def route_many(request: Request) -> HttpResponse:
    """A GET counts the items that match, and puts that very set into the form."""
    query = QueryDict(request.POST.get("query", "")) if posted(request) else request.GET
    default = QueueSettings.objects.filter(queue=query.get("queue", "")).values_list("default_team", flat=True).first()
    form, now = BulkForm(posted(request), initial={"team": default}), timezone.now()
    items, held = matching(query).filter(state__in=UNRESOLVED), batches.held_by_others(request.user, now)
    seen = _parsed(" ".join(request.POST.getlist("seen"))) if form.is_bound else _counted(items.exclude(held))
    if not seen:
        all_held = not form.is_bound and items.exists()
        messages.error(request, "Colleagues have all of these items." if all_held else "No items were selected.")
        return redirect(list_url(query))
    if form.is_valid():
        batch = batches.start_batch(seen=seen, **form.cleaned_data, query=query.urlencode(), by=request.user, now=now)
        return _follow(request, batch)
    context = {
        "form": form,
        "count": len(seen),
        "capped": len(seen) == MOST_ITEMS,
        "seen": " ".join(f"{pk}:{version}" for pk, version in seen.items()),
        "query": query.urlencode(),
        "back": list_url(query),
        **({} if form.is_bound else _breakdown(items, held)),
    }
    return show(request, "queues/bulk.html", context, status=status_of(form))


def _counted(items: QuerySet[Item]) -> dict[int, int]:
    """Open ones come first, so that a second batch takes what the first had no room for."""
    return dict(items.order_by("state", *MOST_URGENT_FIRST).values_list("pk", "version")[:MOST_ITEMS])


def _breakdown(items: QuerySet[Item], held: Q) -> dict[str, object]:
    free = items.exclude(held)
    return {
        "open": free.filter(state=State.OPEN).count(),
        "with_teams": free.filter(state=State.ROUTED)
        .values_list("team__name")
        .annotate(Count("pk"))
        .order_by("team__name"),
        "held": items.filter(held).count(),
    }


def _parsed(written: str) -> dict[int, int]:
    return {int(pk): int(version) for pk, version in _SEEN.findall(written)[:MOST_ITEMS]}


@page(Can.WORK)
@require_POST
def undo_many(request: Request) -> HttpResponse:
    """A form that names no batch means this person's last that routed anything."""
    if (named := request.POST.get("batch", "")).isdecimal():
        batch: Batch | None = get_object_or_404(Batch, pk=named[:18])
    else:
        batch = Batch.objects.filter(by=request.user, rows__result=BatchItem.Result.ROUTED).order_by("pk").last()
    if batch is None:
        messages.error(request, "You have no batch to undo.")
        return redirect("batches")
    try:
        batches.undo_batch(batch=batch, by=request.user, now=timezone.now())
    except RefusedError as refusal:
        messages.error(request, refusal.message)
        return redirect("batch", batch.pk)
    return _follow(request, batch)


def _follow(request: Request, batch: Batch) -> HttpResponse:
    """Back to the list if all went through at once, and else to the batch's page."""
    batches.run_if_small(batch, timezone.now)
    if batch.is_running:
        return redirect("batch", batch.pk)
    results = _results(batch)
    if batch.phase == Batch.Phase.ROUTED:
        count, refused = results[BatchItem.Result.ROUTED], results[BatchItem.Result.LEFT]
        undo = reverse("undo-many", query={"batch": batch.pk}) if count and not refused else ""
        messages.success(request, f"Routed {count:,} item{pluralize(count)} to {batch.team}.", extra_tags=undo)
    else:
        count, refused = results[BatchItem.Result.UNDONE], results[BatchItem.Result.STAYED]
        messages.success(request, f"Undid the routing of {count:,} item{pluralize(count)}.")
    if not refused:
        return redirect(list_url(QueryDict(batch.query)))
    response = _show(request, batch)
    response[SHOWN_AT] = reverse("batch", args=[batch.pk])
    return response


@page(Can.VIEW)
def all_batches(request: Request) -> HttpResponse:
    rows = Batch.objects.select_related("team", "by").defer("wanted").order_by("-pk")
    return show(request, "queues/batches.html", {"page": lists.page_of(request, rows)})


@page(Can.VIEW)
def batch_page(request: Request, pk: int) -> HttpResponse:
    return _show(request, get_object_or_404(Batch.objects.select_related("team", "by").defer("wanted"), pk=pk))


def _show(request: Request, batch: Batch) -> HttpResponse:
    results = _results(batch)
    context = {
        "batch": batch,
        "results": [(result.label, results[result]) for result in BatchItem.Result if results[result]],
        "undoable": batch.by == request.user
        and (batch.phase == Batch.Phase.ROUTING or (batch.phase == Batch.Phase.ROUTED and results["routed"])),
        # Those that were refused come first.
        "page": lists.page_of(request, batch.rows.select_related("item").order_by("-why", "pk")),
        "history": history_of([batch]),
        "back": list_url(QueryDict(batch.query)),
    }
    return show(request, "queues/batch.html", context, partial="progress")


def _results(batch: Batch) -> Counter[str]:
    return Counter(dict(batch.rows.values_list("result").annotate(Count("pk"))))
