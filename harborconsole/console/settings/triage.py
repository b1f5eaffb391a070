"""Triage rules, and trying one on past items."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST

from harborconsole.console.pages import Request, page, posted, show, status_of
from harborconsole.console.stale_forms import NoticesChanges
from harborconsole.conversations.models import RULE_TITLES
from harborconsole.desk.changes import save_setting
from harborconsole.reviews import triage
from harborconsole.reviews.models import WAITING_CUSTOMERS, Queue, Standing, State, Team, TriageRule, Urgency
from harborconsole.staff.permissions import Can

_SHOWN = 10
_OUTCOMES = {
    "": "Any",
    Standing.WAITING: "Customer waiting",
    Standing.MENDED: "Mended by a retry",
    Standing.SENT: "Only watched",
}


class RuleForm(NoticesChanges, forms.ModelForm[TriageRule]):
    queue = forms.ChoiceField(choices=[("", "Any"), *Queue.choices], required=False)
    rule = forms.ChoiceField(label="Broken rule", choices={"": "Any", **RULE_TITLES}, required=False)
    standing = forms.ChoiceField(label="Outcome", choices=_OUTCOMES, required=False)
    urgency = forms.TypedChoiceField(choices=Urgency.choices, coerce=int)
    team = forms.ModelChoiceField(Team.objects.all(), label="Route to", empty_label="No team", required=False)

    class Meta:
        model = TriageRule
        fields = ["name", "position", "queue", "rule", "product", "standing", "team", "urgency", "closes"]
        help_texts = {"product": "As policies name it, such as auto. Empty means any."}

    def clean_product(self) -> str:
        return str(self.cleaned_data["product"]).lower()

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("closes") and self.cleaned_data.get("team"):
            self.add_error("closes", "A rule either routes an item or closes it.")


@page(Can.ADMINISTER)
def rules(request: Request, pk: int | None = None) -> HttpResponse:
    form = RuleForm(posted(request), instance=get_object_or_404(TriageRule, pk=pk) if pk else None)
    if form.is_valid() and not posted(request, "try"):
        rule, now = save_setting(form=form, by=request.user, now=timezone.now()), timezone.now()
        told = "Saved. It holds for new items."
        if posted(request, "apply"):
            count = triage.apply_to_open_items(rule=rule, by=request.user, now=now)
            told = f"Saved. It is being applied to {count:,} open item{pluralize(count)}."
        messages.success(request, told)
        return redirect("triage")
    context = {
        "form": form,
        "rules": TriageRule.objects.select_related("team"),
        "tried": form.is_valid() and _tried(form.instance),
    }
    return show(request, "settings/triage.html", context, status=status_of(form))


def _tried(rule: TriageRule) -> dict[str, Any]:
    items = triage.decided_by(rule)
    counts = items.aggregate(
        total=Count("pk"), open=Count("pk", filter=Q(state=State.OPEN)), waiting=Count("pk", filter=WAITING_CUSTOMERS)
    )
    return counts | {"latest": items.select_related("team", "assignee", "reserved_by").order_by("-pk")[:_SHOWN]}


@page(Can.ADMINISTER)
@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    for rule in TriageRule.objects.filter(pk=pk):
        triage.remove_rule(rule=rule, by=request.user, now=timezone.now())
    messages.success(request, "Removed. What it has done stays.")
    return redirect("triage")
