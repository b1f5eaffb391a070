"""Teams, their addresses, and deliveries that are failing."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST

from harborconsole.console.pages import Request, page, posted, show, status_of
from harborconsole.console.settings.saving import in_turn
from harborconsole.console.stale_forms import NoticesChanges
from harborconsole.desk.changes import save_setting
from harborconsole.reviews.deliveries import give_up, give_up_on_removed_addresses, retry_now
from harborconsole.reviews.models import Delivery, EventType, Team
from harborconsole.reviews.teams import new_webhook_secret
from harborconsole.staff.permissions import Can


class TeamForm(NoticesChanges, forms.ModelForm[Team]):
    events = forms.MultipleChoiceField(
        label="Also call the webhook, for any team's item, when",
        choices=EventType.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    worked_by = forms.ChoiceField(label="Who works in its inbox", choices=Team.Workers, required=False)

    class Meta:
        model = Team
        fields = ["name", "slug", "worked_by", "email", "webhook_url", "events"]
        labels = {"slug": "Short name, for addresses and the API"}
        error_messages = {"slug": {"invalid": "Use only letters, digits, hyphens and underscores."}}

    def clean_worked_by(self) -> str:
        return str(self.cleaned_data["worked_by"] or self.instance.worked_by)


@page(Can.ADMINISTER)
@in_turn
def teams(request: Request, pk: int | None = None) -> HttpResponse:
    team = get_object_or_404(Team, pk=pk) if pk else Team(webhook_secret=new_webhook_secret())
    form = TeamForm(posted(request), instance=team)
    if form.is_valid():
        messages.success(request, f"Saved {save_setting(form=form, by=request.user, now=timezone.now())}.")
        give_up_on_removed_addresses(team=team, by=request.user, now=timezone.now())
        return redirect("teams")
    failing = Delivery.objects.exclude(error="").select_related("team", "item").order_by("-pk")[:50]
    return show(
        request,
        "settings/teams.html",
        {
            "form": form,
            "teams": Team.objects.all(),
            "deliveries": failing,
            "failing_teams": sorted({one.team for one in failing}, key=str),
        },
        status=status_of(form),
    )


@page(Can.ADMINISTER)
@require_POST
def retry_delivery(request: Request, pk: int) -> HttpResponse:
    retry_now(delivery=get_object_or_404(Delivery, pk=pk), now=timezone.now())
    messages.success(request, "It will be tried again now.")
    return redirect("teams")


@page(Can.ADMINISTER)
@require_POST
def give_up_deliveries(request: Request, pk: int) -> HttpResponse:
    count = give_up(team=get_object_or_404(Team, pk=pk), by=request.user, now=timezone.now())
    messages.success(
        request, f"Gave up on {count:,} deliver{pluralize(count, 'y,ies')}. The items stay where they are."
    )
    return redirect("teams")
