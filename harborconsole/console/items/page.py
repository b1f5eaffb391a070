"""The item page, and its actions."""

from http import HTTPStatus

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HTMX_STOP_POLLING

from harborconsole.audit.history import history_of
from harborconsole.console.access_record.recording import shows
from harborconsole.console.items import flow
from harborconsole.console.items.forms import ACTIONS, Annotate, ItemAction
from harborconsole.console.items.panels import PANELS
from harborconsole.console.once import go_to
from harborconsole.console.pages import Request, page, show, submitted
from harborconsole.console.queues import list_url, team_of
from harborconsole.reviews import actions, reservations
from harborconsole.reviews.models import Item, State
from harborconsole.reviews.teams import require_works_in, works_in
from harborconsole.staff.permissions import Can, refusal_of
from harborconsole.studio.versions import live_rules


def _item(pk: int) -> Item:
    return get_object_or_404(Item.objects.select_related("team", "assignee", "reserved_by"), pk=pk)


@page(Can.VIEW)
def item_page(request: Request, pk: int) -> HttpResponse:
    item = _item(pk)
    # A scan's page asks until the scan ends. Until then nothing is swapped, so nothing typed is lost.
    if request.htmx and "until" in request.GET and item.state != State.RESOLVED:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return _show(request, item)


def _show(request: Request, item: Item, refused: ItemAction | None = None, status: int = HTTPStatus.OK) -> HttpResponse:
    panel = PANELS[item.kind](item, live_rules(), timezone.now())
    shows(request, panel.get("conversation", item))
    forms: dict[str, ItemAction] = {
        name: form(item) for name, form in ACTIONS.items() if form.is_offered(item, request.user)
    }
    typed = refused and refused.typed
    if refused and refused.name in forms:
        forms[refused.name] = refused
    elif typed and Annotate.name in forms:
        # The action is no longer possible, and what was typed for it waits as a note.
        forms[Annotate.name].initial["note"] = typed
    history = list(history_of([item, *panel.get("also_in_history", ())]))
    context = {
        **panel,
        **_place(request, item),
        "item": item,
        "forms": forms,
        "refused": refused,
        "kept_note": typed,
        "history": history,
        "undoable": any(actions.can_undo(event, item, request.user) for event in history),
        "answers": item.answers.all(),
        "deliveries": item.deliveries.select_related("team"),
    }
    return show(request, "items/page.html", context, partial="item", status=status)


def _place(request: Request, item: Item) -> dict[str, object]:
    query = flow.list_of(request, item)
    team = team_of(QueryDict(query))
    return {
        "query": query,
        "inbox": team,
        "back": list_url(QueryDict(query)),
        "may_take": works_in(team, request.user),
        "may_work": works_in(item.team, request.user),
    }


@page(Can.VIEW)
@require_POST
def act(request: Request, pk: int, name: str) -> HttpResponse:
    item, now = _item(pk), timezone.now()
    if name not in ACTIONS:
        raise Http404
    if not ACTIONS[name].is_allowed(item, request.user):
        raise refusal_of(ACTIONS[name].needs)
    if not ACTIONS[name].fits(item):
        raise Http404
    form, told = ACTIONS[name](item, request.POST), list[str]()
    query, was_taken = flow.list_of(request, item), flow.was_taken(request, item)
    is_done = submitted(form, lambda _: told.append(form.perform(request.user, now)))
    has_finished = is_done and form.has_finished(request.user)
    if not has_finished and (is_done or not form.non_field_errors()):
        reservations.reserve(item=item, version=_item(pk).version, by=request.user, now=now)
    if not is_done:
        status = HTTPStatus.CONFLICT if form.non_field_errors() else HTTPStatus.UNPROCESSABLE_ENTITY
        return _show(request, _item(pk), form, status)
    if not (was_taken and has_finished):
        messages.success(request, f"{told[0]}.")
        return redirect(flow.item_url(item, query))
    undo = reverse("act", args=[pk, "undo"], query={"version": item.version, "query": query})
    messages.success(request, f"Item {item}: {told[0]}.", extra_tags=undo if name in actions.TRANSITIONS else "")
    return go_to(request, flow.next_in_flow(request, query))


@page(Can.VIEW)
@require_POST
def reserve(request: Request, pk: int) -> HttpResponse:
    """The page asks for this as soon as someone starts on one of its forms."""
    item, version = _item(pk), request.POST.get("version", "")
    require_works_in(item.team, request.user)
    if version.isdecimal():
        reservations.reserve(item=item, version=int(version[:9]), by=request.user, now=timezone.now())
    return show(request, "items/holder.html", {"item": _item(pk)})


@page(Can.VIEW)
@require_POST
def renew(request: Request, pk: int) -> HttpResponse:
    item = _item(pk)
    require_works_in(item.team, request.user)
    held = reservations.renew(item=item, by=request.user, now=timezone.now())
    if not request.htmx:
        return redirect(flow.item_url(item, flow.list_of(request, item)))
    return HttpResponse(status=HTTPStatus.NO_CONTENT if held else HTMX_STOP_POLLING)
