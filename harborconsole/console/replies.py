"""Every reply, the spot checks, and marking whether the guard was right."""

from django.contrib import messages
from django.db.models import Case, QuerySet, Value, When
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from harborconsole.console import lists
from harborconsole.console.access_record.recording import shows
from harborconsole.console.conversations import exchange
from harborconsole.console.filters import ReplyFilter
from harborconsole.console.items import flow
from harborconsole.console.pages import Request, page, show
from harborconsole.conversations.marks import mark_turn
from harborconsole.conversations.models import Turn, TurnAction
from harborconsole.reviews.models import Item
from harborconsole.staff.permissions import Can
from harborconsole.studio.versions import live_rules

_COLUMNS = {
    "When": "at",
    "Conversation": "conversation__name",
    "Reply": "reply",
    "Action": "done",
    "Rule": "rule",
    "Customer got": "sent",
    "Contract version": "contract_version",
    "Guard was right": "mark__guard_was_right",
    "Would have": "would_have",
}
_AS_IT_HAPPENED = {
    "done": Case(When(watched=True, then=Value(TurnAction.ALLOW)), default="action"),
    "would_have": Case(When(watched=True, then="action")),
    "sent": Case(When(watched=True, then="reply"), default="text"),
}


def _real() -> QuerySet[Turn]:
    return Turn.objects.filter(sandbox=False).select_related("mark", "conversation").order_by("-at", "-pk")


def _unchecked() -> QuerySet[Turn]:
    return _real().filter(spot_check=True, mark=None)


@page(Can.VIEW)
def replies(request: Request, spot_checks: bool = False) -> HttpResponseBase:
    found = ReplyFilter(request.GET, _unchecked() if spot_checks else _real())
    if lists.wants_csv(request):
        return lists.export("replies", found.qs.annotate(**_AS_IT_HAPPENED), _COLUMNS)
    return show(
        request,
        "replies/list.html",
        {"page": lists.page_of(request, found.qs), "form": found.form, "spot_checks": spot_checks},
    )


@page(Can.VIEW)
def reply_page(request: Request, pk: int) -> HttpResponse:
    turn = get_object_or_404(_real(), pk=pk)
    shows(request, turn.conversation)
    return show(request, "replies/page.html", exchange([turn], live_rules()))


@page(Can.VIEW)
@require_POST
def mark(request: Request, pk: int) -> HttpResponse:
    turn, guard_was_right = get_object_or_404(_real(), pk=pk), "wrong" not in request.POST
    was_due = _unchecked().filter(pk=pk).exists()
    marked = mark_turn(turn=turn, guard_was_right=guard_was_right, by=request.user, now=timezone.now())
    messages.success(request, f"Marked: {marked}.")
    if request.POST.get("item", "").isdecimal():
        item = get_object_or_404(Item, pk=request.POST["item"][:18])
        return redirect(flow.item_url(item, flow.list_of(request, item)))
    if was_due and guard_was_right:
        following = _unchecked().first()
        return redirect("reply", following.pk) if following else redirect("spot-checks")
    return redirect("reply", pk)
