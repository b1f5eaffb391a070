"""Working through a list. An item's address names the list, so that each tab keeps its own place."""

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from harborconsole.console.pages import Request, page
from harborconsole.console.queues import list_url, matching, team_of
from harborconsole.reviews import reservations
from harborconsole.reviews.models import Item, State
from harborconsole.reviews.teams import require_works_in
from harborconsole.staff.permissions import Can

# In the session: the last few items that Take next gave, each with its list. Finishing one of them opens the next.
_TAKEN, _REMEMBERED = "taken", 10


def item_url(item: Item, query: str) -> str:
    return reverse("item", args=[item.pk], query=None if query == _own_queue(item) else {"list": query})


def list_of(request: Request, item: Item) -> str:
    """The filters of the list from which this person came to the item."""
    if request.method == "POST":
        return request.POST.get("query", _taken(request).get(item.pk, _own_queue(item)))
    return request.GET.get("list", _own_queue(item))


def was_taken(request: Request, item: Item) -> bool:
    return item.pk in _taken(request) and reservations.holder(item, timezone.now()) == request.user


@page(Can.VIEW)
@require_POST
def take_next(request: Request) -> HttpResponse:
    query, skipped = request.POST.get("query", ""), request.POST.get("skipped", "")
    require_works_in(team_of(QueryDict(query)), request.user)
    return redirect(next_in_flow(request, query, skipped=int(skipped[:18]) if skipped.isdecimal() else 0))


def next_in_flow(request: Request, query: str, *, skipped: int = 0) -> str:
    """Reserve the next item of that list, and give its address."""
    filters, taken = QueryDict(query), _taken(request)
    # An item that was only begun, on some other page, says nothing of how far down the list this person is.
    reservations.release(by=request.user, but=[skipped] if skipped else taken)
    # What is routed is its team's to take, from that team's inbox.
    state = State.ROUTED if filters.get("team") or filters.get("state") == State.ROUTED else State.OPEN
    items = matching(filters).filter(state=state)
    if item := reservations.take_next(items=items, by=request.user, now=timezone.now()):
        request.session[_TAKEN] = [*taken.items(), (item.pk, query)][-_REMEMBERED:]
        return item_url(item, query)
    messages.info(request, "Nothing here is left to take.")
    return list_url(filters)


def _taken(request: Request) -> dict[int, str]:
    return dict(request.session.get(_TAKEN, ()))


def _own_queue(item: Item) -> str:
    return f"queue={item.queue}"
