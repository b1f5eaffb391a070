"""A person sets up their own second factor, renews its recovery codes, or removes it."""

from base64 import b32encode
from textwrap import wrap
from typing import Any

import segno
from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.safestring import SafeString
from django_otp.plugins.otp_totp.models import TOTPDevice, default_key

from harborconsole.console.once import SHOWN_AT
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.console.sign_in.codes import CodeForm
from harborconsole.staff import second_factor
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can

# In the session until a code confirms it, so that a reload or a typo needs no second scan.
_NEW_KEY = "new_second_factor"


class PasswordForm(forms.Form):
    """Whoever finds a browser signed in must not be able to change how its owner signs in."""

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, data: Any, person: User) -> None:
        super().__init__(data)
        self.person = person

    def clean_password(self) -> None:
        if not self.person.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class SetUpForm(PasswordForm, CodeForm):
    pass


@page(Can.VIEW, posts_need=Can.VIEW)
def second_factor_page(request: Request) -> HttpResponse:
    if not request.user.has_usable_password():
        messages.info(request, "You sign in without a password, so the console asks you for no second factor.")
        return redirect("preferences")
    return _manage(request) if second_factor.has_second_factor(request.user) else _set_up(request)


def _set_up(request: Request) -> HttpResponse:
    person, key, codes = request.user, request.session.setdefault(_NEW_KEY, default_key()), list[str]()
    form = SetUpForm(posted(request), person)
    if submitted(
        form,
        lambda data: codes.extend(
            second_factor.add_second_factor(person=person, key=key, code=data["code"], now=timezone.now())
        ),
    ):
        del request.session[_NEW_KEY]
        update_session_auth_hash(request, person)
        return _show_once(request, codes)
    device = TOTPDevice(user=person, key=key)
    # Dark on white in either colour scheme, as not every app reads the reverse.
    picture = segno.make(device.config_url).svg_inline(scale=4, light="#fff", title="A QR code of the key")
    context = {
        "form": form,
        "picture": SafeString(picture),
        "key": " ".join(wrap(b32encode(device.bin_key).decode(), 4)),
        "is_owed": second_factor.owes_second_factor(person),
    }
    return show(request, "sign_in/set_up.html", context, status=status_of(form))


def _manage(request: Request) -> HttpResponse:
    person, now = request.user, timezone.now()
    form = PasswordForm(posted(request, "renew") or posted(request, "remove"), person)
    if not form.is_valid():
        context = {"form": form, "left": second_factor.recovery_codes_left(person)}
        return show(request, "sign_in/second_factor.html", context, status=status_of(form))
    if "renew" in request.POST:
        return _show_once(request, second_factor.renew_recovery_codes(person=person, now=now))
    second_factor.remove_second_factor(person=person, by=person, now=now)
    update_session_auth_hash(request, person)
    messages.success(request, "Your second factor is removed.")
    return redirect("preferences")


def _show_once(request: Request, codes: list[str]) -> HttpResponse:
    response = show(request, "sign_in/recovery_codes.html", {"codes": codes})
    response[SHOWN_AT] = request.path
    return response
