"""Freshness windows and due times."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from harborconsole.audit.history import history_of
from harborconsole.console.pages import Request, page, posted, show, status_of
from harborconsole.console.settings.saving import in_turn, save_all
from harborconsole.console.stale_forms import NoticesChanges
from harborconsole.desk.models import WINDOWS, DeskSettings
from harborconsole.reviews.models import QueueSettings
from harborconsole.staff.permissions import Can
from harborconsole.studio.replays import start_replay
from harborconsole.studio.versions import live_version

WINDOW_FIELDS = [f"{name}_hours" for name in WINDOWS]


class DeskForm(NoticesChanges, forms.ModelForm[DeskSettings]):
    class Meta:
        model = DeskSettings
        fields = [*WINDOW_FIELDS, "report_contract", "stuck_scan_minutes", "spot_check_percent", "masked_shapes"]
        widgets = {"masked_shapes": forms.Textarea({"rows": 3})}


class QueueForm(NoticesChanges, forms.ModelForm[QueueSettings]):
    class Meta:
        model = QueueSettings
        fields = ["default_team", "due_hours"]


@page(Can.ADMINISTER)
@in_turn
def desk(request: Request) -> HttpResponse:
    form = DeskForm(posted(request), instance=DeskSettings.current())
    queues = [
        QueueForm(posted(request), instance=row, prefix=row.queue) for row in QueueSettings.objects.order_by("queue")
    ]
    if posted(request, "preview") and form.is_valid():
        hours = {name: form.cleaned_data[f"{name}_hours"] for name in WINDOWS}
        return redirect(
            "replay", start_replay(version=live_version(), window_hours=hours, by=request.user, now=timezone.now()).pk
        )
    if save_all(request, [form, *queues]):
        return redirect("settings")
    context = {
        "form": form,
        "windows": [form[name] for name in WINDOW_FIELDS],
        "queues": queues,
        "history": history_of([form.instance, *(queue.instance for queue in queues)]).reverse()[:10],
    }
    return show(request, "settings/desk.html", context, status=status_of(form, *queues))
