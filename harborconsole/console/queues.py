"""A queue, a team's inbox, or all items: one list with different filters."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Max, Min, QuerySet
from django.http import Http404, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from harborconsole.console import lists
from harborconsole.console.filters import ItemFilter
from harborconsole.console.pages import Request, page, show
from harborconsole.desk.models import DeskSettings
from harborconsole.reviews import reservations
from harborconsole.reviews.models import MOST_URGENT_FIRST, Item, Queue, QueueSettings, State, Team
from harborconsole.staff.permissions import Can

_EXPLAINED = {
    Queue.BLOCKED: "Replies that no receipt supported. The customer did not get them, unless they were only watched.",
    Queue.STALE: "Records too old to give as current. A newer observation closes the item.",
    Queue.SCANNING: "Files whose scan has not ended, oldest first. An item closes by itself when its scan does.",
    Queue.CONFLICTS: "A billing source gave two states for one revision. Only a recorded resolution clears it.",
    Queue.REQUESTS: "Coverage questions, callbacks, records with no type, and submissions that nobody acknowledged.",
}
_COLUMNS = {
    "Item": "pk",
    "Queue": "queue",
    "Problem": "title",
    "Rule": "rule",
    "Wording": "wording",
    "Customer": "customer",
    "Account": "account",
    "Record": "reference",
    "State": "state",
    "Standing": "standing",
    "Team": "team__name",
    "Assignee": "assignee__username",
    "Opened": "opened_at",
    "Due": "due_at",
    "Outcome": "outcome",
}
FLOW = "flow"


def matching(query: QueryDict) -> QuerySet[Item]:
    """A filter that is not valid matches nothing, so that a bulk action never takes in more than was meant."""
    found = ItemFilter(query, Item.objects.all())
    items: QuerySet[Item] = found.qs if found.is_valid() else Item.objects.none()
    return items


def list_url(query: QueryDict) -> str:
    rest = query.copy()
    path = reverse("queue", args=[rest.pop("queue")[-1]]) if query.get("queue") in Queue.values else reverse("items")
    return f"{path}?{rest.urlencode()}" if rest else path


@page(Can.VIEW)
def queue(request: Request, name: str) -> HttpResponseBase:
    if name not in Queue.values:
        raise Http404
    default_team = QueueSettings.objects.get(queue=name).default_team_id
    return _list(
        request,
        {"queue": name},
        title=Queue(name).label,
        explained=_EXPLAINED[Queue(name)],
        queue=name,
        default_team=default_team,
    )


@page(Can.VIEW)
def inbox(request: Request, slug: str) -> HttpResponseBase:
    team = get_object_or_404(Team, slug=slug)
    return _list(request, {"team": slug}, title=team.name, explained="Items that were routed to this team.")


@page(Can.VIEW)
def everything(request: Request) -> HttpResponseBase:
    return _list(request, {}, title="All items", explained="Every queue, the most urgent first.")


def _list(request: Request, fixed: dict[str, str], **context: Any) -> HttpResponseBase:
    query = QueryDict(mutable=True)
    query.update(
        {
            name: value
            for name, value in (request.GET.dict() | fixed).items()
            if value and name in ItemFilter.base_filters
        }
    )
    items = matching(query)
    newest_first = query.get("state") in (State.RESOLVED, "all")
    ordered = (
        items.order_by("-pk")
        if newest_first
        else items.order_by(
            *(("urgency", "opened_at", "pk") if query.get("queue") == Queue.SCANNING else MOST_URGENT_FIRST)
        )
    )
    if lists.wants_csv(request):
        return lists.export("items", ordered, _COLUMNS)
    form = ItemFilter(query, Item.objects.all()).form
    unused = {*fixed, *(["rule"] if fixed.get("queue", Queue.BLOCKED) != Queue.BLOCKED else [])}
    grouped = request.GET.get("group") == "wording"
    return show(
        request,
        "queues/page.html",
        {
            **context,
            "form": form,
            "fields": [field for field in form if field.name not in unused],
            "query": query.urlencode(),
            "filtered": len(query) > len(fixed),
            "count": items.count(),
            "grouped": grouped,
            "page": _groups(request, items) if grouped else _page(request, ordered),
            "teams": Team.objects.all(),
            "stuck_before": DeskSettings.current().stuck_before(timezone.now()),
        },
        partial="results",
    )


def _page(request: Request, ordered: QuerySet[Item]) -> lists.Page:
    """The ids are sorted in an index, and only one page of whole rows is read."""
    ids = lists.page_of(request, ordered.values_list("pk", flat=True))
    items = Item.objects.select_related("team", "assignee", "reserved_by").in_bulk(ids.rows)
    return lists.Page([items[pk] for pk in ids.rows], ids.previous, ids.next)


def _groups(request: Request, items: QuerySet[Item]) -> lists.Page:
    groups = (
        items.values("rule", "wording_key")
        .annotate(count=Count("pk"), first=Min("pk"), last=Max("pk"))
        .order_by("-count", "-last")
    )
    shown = lists.page_of(request, groups)
    ends = Item.objects.in_bulk([group[end] for group in shown.rows for end in ("first", "last")])
    return lists.Page(
        [{**group, "first": ends[group["first"]], "last": ends[group["last"]]} for group in shown.rows],
        shown.previous,
        shown.next,
    )


@page(Can.WORK)
@require_POST
def take_next(request: Request) -> HttpResponse:
    request.session[FLOW] = request.POST.get("query", "")
    return redirect(next_in_flow(request))


def next_in_flow(request: Request) -> str:
    """Reserve the next item of the list that this person is working through, and give its address."""
    query = QueryDict(request.session.get(FLOW, ""))
    # What is routed is its team's to take, from that team's inbox.
    state = State.ROUTED if query.get("team") or query.get("state") == State.ROUTED else State.OPEN
    if item := reservations.take_next(items=matching(query).filter(state=state), by=request.user, now=timezone.now()):
        return reverse("item", args=[item.pk])
    messages.info(request, "Nothing here is left to take.")
    return list_url(query)
