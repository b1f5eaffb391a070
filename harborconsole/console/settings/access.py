"""People and API keys."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.password_validation import validate_password
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from guards.ledger import STATES
from harborconsole.console.forms import line
from harborconsole.console.once import SHOWN_AT
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.console.stale_forms import NoticesChanges
from harborconsole.staff.keys import DEFAULT_REQUESTS_PER_MINUTE, issue_key, revoke_key
from harborconsole.staff.models import ApiKey, Mode, Scope, User
from harborconsole.staff.people import save_person
from harborconsole.staff.permissions import Can


class PersonForm(NoticesChanges, forms.ModelForm[User]):
    new_password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text="At least 12 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    class Meta:
        model = User
        fields = ["username", "first_name", "last_name", "role", "is_active"]
        labels = {"is_active": "Can sign in"}
        help_texts = {"username": "", "is_active": ""}

    def __init__(self, data: Any, instance: User) -> None:
        super().__init__(data, instance=instance)
        self.fields["new_password"].required = instance.pk is None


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

    def clean_mode(self) -> str:
        return self.cleaned_data["mode"] or Mode.ENFORCE


@page(Can.ADMINISTER)
def people(request: Request, pk: int | None = None) -> HttpResponse:
    form = PersonForm(posted(request), get_object_or_404(User, pk=pk) if pk else User())
    if submitted(
        form,
        lambda data: save_person(
            person=form.instance, password=data["new_password"], by=request.user, now=timezone.now()
        ),
    ):
        messages.success(request, f"Saved {form.instance}.")
        return redirect("people")
    return show(request, "settings/people.html", {"form": form, "people": User.objects.all()}, status=status_of(form))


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
@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    revoke_key(key=get_object_or_404(ApiKey, pk=pk), by=request.user, now=timezone.now())
    messages.success(request, "Revoked.")
    return redirect("keys")
