"""The pilot report, from which the claims owner turns rules on."""

from datetime import timedelta

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from guards import RULES
from harborconsole.console import lists
from harborconsole.console.filters import start_of
from harborconsole.console.pages import Request, page, show
from harborconsole.conversations.watching import PilotRow, pilot_report, set_rule_mode
from harborconsole.desk.models import DeskSettings
from harborconsole.staff.keys import keys_in_force, set_mode
from harborconsole.staff.models import ApiKey, Mode, Scope
from harborconsole.staff.permissions import Can

DAYS = 30
RULE_MODES = {"": "Follow the key", Mode.ENFORCE.value: "On", Mode.WATCH.value: "Watch"}
_HEADINGS = (
    "Rule",
    "Would have been blocked",
    "Blocked",
    "Marked",
    "Marked right",
    "Right, at least",
    "Right, at most",
    "Conversations touched",
    "Conversations",
)


class PeriodForm(forms.Form):
    since = forms.DateField(label="Conversations since", widget=forms.DateInput({"type": "date"}))


@page(Can.VIEW)
def pilot(request: Request) -> HttpResponseBase:
    usual = timezone.localdate() - timedelta(days=DAYS)
    form = PeriodForm({"since": request.GET.get("since") or usual.isoformat()})
    since = form.cleaned_data["since"] if form.is_valid() else usual
    rows, together = pilot_report(start_of(since))
    if lists.wants_csv(request):
        return lists.csv_response("pilot", _HEADINGS, map(_cells, [*rows, "any"], [*rows.values(), together]))
    modes = DeskSettings.current().rule_modes
    context = {
        "form": form,
        "since": since.isoformat(),
        "rows": [(rule, row, modes.get(rule, "")) for rule, row in rows.items()],
        "together": together,
        "modes": RULE_MODES,
        "keys": [key for key in keys_in_force() if Scope.CONVERSATIONS in key.scopes],
    }
    return show(request, "pilot/page.html", context)


def _cells(rule: str, row: PilotRow) -> tuple[object, ...]:
    right, touched = row.marked_right, row.conversations
    bounds = (round(bound, 3) for bound in right.interval)
    return (rule, row.watched, row.blocked, right.total, right.count, *bounds, touched.count, touched.total)


@page(Can.ADMINISTER)
@require_POST
def set_rule(request: Request) -> HttpResponse:
    rule, mode = request.POST.get("rule", ""), request.POST.get("mode")
    if rule not in RULES or mode not in RULE_MODES:
        raise BadRequest("There is no such rule or mode.")
    set_rule_mode(rule=rule, mode=mode, by=request.user, now=timezone.now())
    messages.success(request, f"“{RULES[rule]}” is now set to: {RULE_MODES[mode].lower()}.")
    return redirect(reverse("pilot", query=request.GET))


@page(Can.ADMINISTER)
@require_POST
def set_key(request: Request, pk: int) -> HttpResponse:
    key, mode = get_object_or_404(ApiKey, pk=pk), Mode.WATCH if Mode.WATCH in request.POST else Mode.ENFORCE
    set_mode(key=key, mode=mode, by=request.user, now=timezone.now())
    messages.success(request, f"The key {key.name} is now set to {mode.value}.")
    return redirect(reverse("pilot", query=request.GET))
