"""Teams, their addresses, and deliveries that are failing."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from harborconsole.console.pages import Request, page, posted, show, status_of
from harborconsole.desk.changes import save_setting
from harborconsole.reviews.deliveries import retry_now
from harborconsole.reviews.models import Delivery, EventType, Team
from harborconsole.reviews.teams import new_webhook_secret
from harborconsole.staff.permissions import Can


class TeamForm(forms.ModelForm[Team]):
    events = forms.MultipleChoiceField(
        label="Also call the webhook, for any team's item, when",
        choices=EventType.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = Team
        fields = ["name", "slug", "email", "webhook_url", "events"]
        labels = {"slug": "Short name, for addresses and the API"}
        error_messages = {"slug": {"invalid": "Use only letters, digits, hyphens and underscores."}}


@page(Can.ADMINISTER)
def teams(request: Request, pk: int | None = None) -> HttpResponse:
    team = get_object_or_404(Team, pk=pk) if pk else Team(webhook_secret=new_webhook_secret())
    form = TeamForm(posted(request), instance=team)
    if form.is_valid():
        messages.success(request, f"Saved {save_setting(form=form, by=request.user, now=timezone.now())}.")
        return redirect("teams")
    failing = Delivery.objects.exclude(error="").select_related("team", "item").order_by("-pk")[:50]
    return show(
        request,
        "settings/teams.html",
        {"form": form, "teams": Team.objects.all(), "deliveries": failing},
        status=status_of(form),
    )


@page(Can.ADMINISTER)
@require_POST
def retry_delivery(request: Request, pk: int) -> HttpResponse:
    retry_now(delivery=get_object_or_404(Delivery, pk=pk), now=timezone.now())
    messages.success(request, "It will be tried again now.")
    return redirect("teams")
