"""The item page, and its actions."""

from http import HTTPStatus

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HTMX_STOP_POLLING, HttpResponseClientRedirect

from harborconsole.audit.history import history_of
from harborconsole.console.items.forms import ACTIONS, Annotate, ItemAction
from harborconsole.console.items.panels import PANELS
from harborconsole.console.pages import Request, page, show, submitted
from harborconsole.console.queues import next_in_flow
from harborconsole.reviews import actions, reservations
from harborconsole.reviews.models import Item, State
from harborconsole.staff.permissions import Can, require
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
    forms: dict[str, ItemAction] = {
        name: form(item) for name, form in ACTIONS.items() if form.is_offered(item, request.user)
    }
    typed = refused and (refused.data.get("note") or refused.data.get("reason"))
    if refused and refused.name in forms:
        forms[refused.name] = refused
    elif typed:
        # The action is no longer possible, and what was typed for it waits as a note.
        forms[Annotate.name].initial["note"] = typed
    history = list(history_of([item, *panel.get("also_in_history", ())]))
    context = {
        **panel,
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


@page(Can.WORK)
@require_POST
def act(request: Request, pk: int, name: str) -> HttpResponse:
    require(request.user, ACTIONS[name].needs if name in ACTIONS else Can.WORK)
    item, now = _item(pk), timezone.now()
    if name not in ACTIONS or not ACTIONS[name].fits(item):
        raise Http404
    form, was_taken, told = (
        ACTIONS[name](item, request.POST),
        reservations.holder(item, now) == request.user,
        list[str](),
    )
    if not submitted(form, lambda _: told.append(form.perform(request.user, now))):
        return _show(
            request,
            _item(pk),
            form,
            HTTPStatus.CONFLICT if form.non_field_errors() else HTTPStatus.UNPROCESSABLE_ENTITY,
        )
    if not (was_taken and form.moves_on):
        messages.success(request, f"{told[0]}.")
        return redirect("item", pk)
    undo = f"{reverse('act', args=[pk, 'undo'])} {item.version}" if name in actions.TRANSITIONS else ""
    messages.success(request, f"Item {item}: {told[0]}.", extra_tags=undo)
    following = next_in_flow(request)
    return HttpResponseClientRedirect(following) if request.htmx else redirect(following)


@page(Can.WORK)
@require_POST
def renew(request: Request, pk: int) -> HttpResponse:
    held = reservations.renew(item=_item(pk), by=request.user, now=timezone.now())
    if not request.htmx:
        return redirect("item", pk)
    return HttpResponse(status=HTTPStatus.NO_CONTENT if held else HTMX_STOP_POLLING)
