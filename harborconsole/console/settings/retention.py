"""How long things are kept, what is held, and who was erased."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from harborconsole.audit.history import history_of
from harborconsole.console import lists
from harborconsole.console.forms import line
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.console.stale_forms import NoticesChanges
from harborconsole.privacy import holds
from harborconsole.privacy.models import Erasure, Hold, Retention
from harborconsole.privacy.retention import PERIODS, set_retention, would_remove
from harborconsole.staff.permissions import Can

_LATEST = 10


class RetentionForm(NoticesChanges, forms.ModelForm[Retention]):
    class Meta:
        model = Retention
        fields = PERIODS
        widgets = dict.fromkeys(PERIODS, forms.TextInput({"placeholder": "For ever", "inputmode": "numeric"}))


class HoldForm(forms.Form):
    kind = forms.ChoiceField(label="On", choices=Hold.Kind.choices)
    number = line("Its number", max_length=80)
    reason = line("Why it is held")

    def clean_number(self) -> str:
        return str(self.cleaned_data["number"]).upper()


class ReleaseForm(forms.Form):
    reason = line("Why it is released")


@page(Can.ADMINISTER)
def retention(request: Request) -> HttpResponse:
    by, now = request.user, timezone.now()
    form, hold = RetentionForm(posted(request, "keep"), instance=Retention.current()), HoldForm(posted(request, "hold"))
    # What the owner agrees to is these very periods, and not others that were typed after the warning.
    asked = str(form.cleaned_data) if form.is_valid() else ""
    to_remove = would_remove(form.cleaned_data, now) if asked and request.POST["keep"] != asked else {}
    if not to_remove and submitted(form, lambda days: set_retention(days=days, by=by, now=now)):
        messages.success(request, "Saved.")
        return redirect("retention")
    if submitted(hold, lambda data: holds.place_hold(**data, by=by, now=now)):
        messages.success(request, "The hold is in force.")
        return redirect("retention")
    context = {
        "form": form,
        "to_remove": to_remove,
        "asked": asked,
        "hold": hold,
        "holds": holds.in_force(),
        "page": lists.page_of(request, Erasure.objects.order_by("-pk")),
        "history": history_of([form.instance, *Hold.objects.order_by("-pk")[:_LATEST]]).reverse()[:_LATEST],
    }
    return show(request, "settings/retention.html", context, status=status_of(form, hold))


@page(Can.ADMINISTER)
def release_hold(request: Request, pk: int) -> HttpResponse:
    hold, form = get_object_or_404(Hold, pk=pk), ReleaseForm(posted(request))
    if submitted(form, lambda data: holds.release_hold(hold=hold, **data, by=request.user, now=timezone.now())):
        messages.success(request, f"Released the {hold}.")
        return redirect("retention")
    return show(request, "settings/release_hold.html", {"hold": hold, "form": form}, status=status_of(form))
