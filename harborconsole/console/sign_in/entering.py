"""The last step of every way of signing in."""

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from harborconsole.staff.models import User


def enter(request: HttpRequest, person: User, *, wanted: str) -> HttpResponse:
    """`wanted` came from the browser, so it is followed only within the console."""
    login(request, person, "django.contrib.auth.backends.ModelBackend")
    return redirect(wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "overview")
