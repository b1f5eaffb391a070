"""A person's own preferences and password."""

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from harborconsole.console.pages import Request, page, posted, show, status_of, time_zones
from harborconsole.staff.models import User
from harborconsole.staff.people import change_password
from harborconsole.staff.permissions import Can
from harborconsole.staff.second_factor import has_second_factor


class PreferencesForm(forms.ModelForm[User]):
    time_zone = forms.ChoiceField(
        required=False, choices=lambda: [("", "The browser's own"), *((zone, zone) for zone in sorted(time_zones()))]
    )

    class Meta:
        model = User
        fields = ["time_zone", "shortcuts"]


@page(Can.VIEW, posts_need=Can.VIEW)
def preferences(request: Request) -> HttpResponse:
    form = PreferencesForm(posted(request, "preferences"), instance=request.user)
    password = PasswordChangeForm(request.user, posted(request, "password"))
    password.fields["old_password"].widget.attrs.pop("autofocus")
    password.fields["new_password1"].help_text = "At least 12 characters."
    if form.is_valid():
        # The whole row would put back a role that an owner has only just taken away.
        request.user.save(update_fields=list(form.fields))
        messages.success(request, "Saved.")
        return redirect("preferences")
    if password.is_valid():
        chosen = password.cleaned_data["new_password1"]
        change_password(person=request.user, password=chosen, by=request.user, now=timezone.now())
        keep_signed_in(request, request.user)
        return redirect("preferences")
    context = {"form": form, "password": password, "has_second_factor": has_second_factor(request.user)}
    return show(request, "sign_in/preferences.html", context, status=status_of(form, password))


def keep_signed_in(request: Request, person: User) -> None:
    """After a change of one's own password, which ends every sign-in."""
    update_session_auth_hash(request, person)
    messages.success(request, "Your password is changed. You stay signed in here, and are signed out everywhere else.")
