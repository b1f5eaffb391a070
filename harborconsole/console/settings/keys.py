"""API keys."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from guards.ledger import STATES
from harborconsole.console.forms import line
from harborconsole.console.once import SHOWN_AT
from harborconsole.console.pages import Request, page, posted, show, status_of
from harborconsole.staff.keys import DEFAULT_REQUESTS_PER_MINUTE, MOST_DAYS, issue_key, revoke_key
from harborconsole.staff.models import ApiKey, Mode, Scope
from harborconsole.staff.permissions import Can


class KeyForm(forms.Form):
    name = line("Name", max_length=100, placeholder="Payments feed")
    scopes = forms.MultipleChoiceField(choices=Scope.choices, widget=forms.CheckboxSelectMultiple)
    sources = forms.MultipleChoiceField(
        label="Billing sources that it may report",
        choices=[(name, name.title()) for name in STATES],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    mode = forms.ChoiceField(choices=Mode.choices, required=False)
    requests_per_minute = forms.IntegerField(initial=DEFAULT_REQUESTS_PER_MINUTE, min_value=1, max_value=10**7)
    days = forms.IntegerField(
        label="Expires after, in days",
        required=False,
        min_value=1,
        max_value=MOST_DAYS,
        help_text="Left empty, it lasts until it is revoked.",
    )

    def clean_mode(self) -> str:
        return self.cleaned_data["mode"] or Mode.ENFORCE


@page(Can.ADMINISTER)
def keys(request: Request) -> HttpResponse:
    form, secret = KeyForm(posted(request)), ""
    if form.is_valid():
        # Shown in this answer alone: a redirect would have to store it.
        secret, form = issue_key(**form.cleaned_data, by=request.user, now=timezone.now())[1], KeyForm()
    response = show(
        request,
        "settings/keys.html",
        {"form": form, "secret": secret, "keys": ApiKey.objects.order_by("-pk")},
        status=status_of(form),
    )
    if secret:
        response[SHOWN_AT] = request.path
    return response


@page(Can.ADMINISTER)
def revoke(request: Request, pk: int) -> HttpResponse:
    key = get_object_or_404(ApiKey, pk=pk)
    if request.method != "POST":
        return show(request, "settings/revoke_key.html", {"key": key})
    revoke_key(key=key, by=request.user, now=timezone.now())
    messages.success(request, f"Revoked the key {key.name}.")
    return redirect("keys")
