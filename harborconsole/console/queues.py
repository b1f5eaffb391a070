"""A queue, a team's inbox, or all items: one list with different filters."""

from typing import Any

from django.core.validators import slug_re
from django.db.models import Count, Max, Min, QuerySet
from django.http import Http404, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from harborconsole.console import lists
from harborconsole.console.filters import ItemFilter
from harborconsole.console.pages import Request, page, show
from harborconsole.desk.models import DeskSettings
from harborconsole.reviews.models import MOST_URGENT_FIRST, Item, Queue, QueueSettings, State, Team
from harborconsole.reviews.notes import routing_notes
from harborconsole.reviews.teams import works_in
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


def matching(query: QueryDict) -> QuerySet[Item]:
    """A filter that is not valid matches nothing, so that a bulk action never takes in more than was meant."""
    found = ItemFilter(query, Item.objects.all())
    items: QuerySet[Item] = found.qs if found.is_valid() else Item.objects.none()
    return items


def team_of(query: QueryDict) -> Team | None:
    slug = query.get("team", "")
    return Team.objects.filter(slug=slug).first() if slug_re.match(slug) else None


def list_url(query: QueryDict) -> str:
    rest = query.copy()
    if query.get("queue") in Queue.values:
        path = reverse("queue", args=[rest.pop("queue")[-1]])
    elif team_of(query):
        path = reverse("inbox", args=[rest.pop("team")[-1]])
    else:
        path = reverse("items")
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
            "may_take": works_in(team_of(query), request.user),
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
    for item, note in routing_notes(list(items.values())).items():
        item.routing_note = note  # type: ignore[attr-defined]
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
