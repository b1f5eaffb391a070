"""Asking for the second factor. Until it is given, nobody is signed in."""

from datetime import datetime, timedelta

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from harborconsole.console.pages import posted, status_of, submitted
from harborconsole.console.sign_in.entering import enter
from harborconsole.staff.models import User
from harborconsole.staff.second_factor import check_code, recovery_codes_left

TIME_TO_ANSWER = timedelta(minutes=10)
_AWAITED = "awaited_code"
_FEW_CODES = 3


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=20, widget=forms.TextInput({"autocomplete": "one-time-code", "autocapitalize": "none"})
    )


def ask_for_code(request: HttpRequest, person: User, *, wanted: str) -> HttpResponse:
    """For a person who has given their password."""
    request.session.cycle_key()
    request.session[_AWAITED] = {
        "person": person.pk,
        "hash": person.get_session_auth_hash(),
        "until": (timezone.now() + TIME_TO_ANSWER).isoformat(),
        "wanted": wanted,
    }
    return redirect("sign-in-code")


@never_cache
def code_page(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    if (person := _awaited(request, now)) is None:
        messages.info(request, "Give your password first.")
        return redirect("sign-in")
    form = CodeForm(posted(request))
    form.fields["code"].widget.attrs["autofocus"] = True
    if not submitted(form, lambda data: check_code(person=person, code=data["code"], now=now)):
        return render(request, "sign_in/code.html", {"form": form}, status=status_of(form))
    if (left := recovery_codes_left(person)) <= _FEW_CODES:
        messages.info(request, f"Recovery codes left: {left}. Make new ones under Preferences.")
    return enter(request, person, wanted=request.session.pop(_AWAITED)["wanted"])


def _awaited(request: HttpRequest, now: datetime) -> User | None:
    """Nobody, once whatever ends a sign-in has happened to them."""
    awaited = request.session.get(_AWAITED)
    if not awaited or datetime.fromisoformat(awaited["until"]) <= now:
        return None
    person = User.objects.filter(pk=awaited["person"], is_active=True).first()
    return person if person and constant_time_compare(person.get_session_auth_hash(), awaited["hash"]) else None
