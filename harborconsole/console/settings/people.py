"""The people who sign in."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.password_validation import validate_password
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from harborconsole.audit.history import history_of
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.console.sign_in.preferences import keep_signed_in
from harborconsole.console.stale_forms import NoticesChanges
from harborconsole.staff.models import User
from harborconsole.staff.people import save_person
from harborconsole.staff.permissions import Can, allowed
from harborconsole.staff.second_factor import ids_with_second_factor, remove_second_factor


class PersonForm(NoticesChanges, forms.ModelForm[User]):
    new_password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text="At least 12 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    class Meta:
        model = User
        fields = ["username", "first_name", "last_name", "role", "is_active", "uses_single_sign_on"]
        labels = {"is_active": "Can sign in", "uses_single_sign_on": "Uses single sign-on, in place of a password"}
        help_texts = {"username": "", "is_active": ""}

    def __init__(self, data: Any, instance: User) -> None:
        super().__init__(data, instance=instance)
        if settings.OIDC_PROVIDER is None and not instance.uses_single_sign_on:
            del self.fields["uses_single_sign_on"]
        self.fields["new_password"].required = instance.pk is None and "uses_single_sign_on" not in self.fields
        if instance.uses_single_sign_on:
            self.fields["role"].help_text = "Their groups set this again whenever they sign in."
        if instance.pk:
            self.fields["new_password"].help_text = "At least 12 characters. It lifts a lockout, and signs them out."


@page(Can.ADMINISTER)
def people(request: Request, pk: int | None = None) -> HttpResponse:
    person = get_object_or_404(User, pk=pk) if pk else User()
    form, now = PersonForm(posted(request), person), timezone.now()
    if submitted(
        form,
        lambda data: save_person(person=person, password=data["new_password"], by=request.user, now=now),
    ):
        messages.success(request, f"Saved {person}.")
        if person == request.user and person.is_active and form.cleaned_data["new_password"]:
            keep_signed_in(request, person)
        has_stepped_down = person == request.user and not allowed(person, Can.ADMINISTER)
        return redirect("overview" if has_stepped_down else "people")
    context = {
        "form": form,
        "people": User.objects.all(),
        "with_second_factor": ids_with_second_factor(),
        "history": history_of([person]).reverse()[:10],
    }
    return show(request, "settings/people.html", context, status=status_of(form))


@page(Can.ADMINISTER)
def lost_device(request: Request, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    if person == request.user:
        # That page asks for the password.
        return redirect("second-factor")
    if request.method != "POST":
        return show(request, "settings/lost_device.html", {"person": person})
    remove_second_factor(person=person, by=request.user, now=timezone.now())
    messages.success(request, f"{person} now has no second factor.")
    return redirect("people")
