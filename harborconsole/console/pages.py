"""What every page shares: who may see it, how it is rendered, and how its forms fail."""

from collections.abc import Callable, Mapping
from functools import cache, wraps
from http import HTTPStatus
from typing import Any
from zoneinfo import available_timezones

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers, patch_vary_headers
from django_htmx.middleware import HtmxDetails

from harborconsole.console.access_record.recording import record_access
from harborconsole.console.once import go_to, once
from harborconsole.console.stale_forms import is_stale
from harborconsole.core.errors import RefusedError
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require
from harborconsole.staff.second_factor import owes_second_factor

View = Callable[..., HttpResponseBase]
time_zones = cache(available_timezones)


class Request(HttpRequest):
    user: User
    htmx: HtmxDetails


def page(can: Can, *, posts_need: Can = Can.CHANGE) -> Callable[[View], View]:
    """A signed-in person with that permission, times in their zone, and forms that act once.

    A POST needs `posts_need` as well, so that a new form is closed to a read-only role until it says otherwise.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, **arguments: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                # A sign-in page must never be swapped into part of another page.
                return (
                    HttpResponse(status=HTTPStatus.UNAUTHORIZED)
                    if request.htmx
                    else redirect_to_login(_way_back(request))
                )
            if request.path != reverse("second-factor") and owes_second_factor(request.user):
                return go_to(request, reverse("second-factor"))
            require(request.user, can)
            if request.method not in ("GET", "HEAD"):
                require(request.user, posts_need)
            if "%00" in request.get_full_path():
                raise BadRequest("The address holds a NUL character.")
            with timezone.override(_zone(request)):
                response = once(request, lambda: view(request, **arguments))
            record_access(request, response, by=request.user)
            patch_vary_headers(response, ["HX-Request"])
            add_never_cache_headers(response)
            return response

        return guarded

    return decorate


def _way_back(request: Request) -> str:
    """Signing in ends with a GET, so a form leads back to the page that it was on."""
    if request.method != "POST":
        return request.get_full_path()
    own, came_from = request.build_absolute_uri("/"), request.headers.get("Referer", "")
    return f"/{came_from.removeprefix(own)}" if came_from.startswith(own) else reverse("overview")


def _zone(request: Request) -> str:
    chosen = request.user.time_zone or request.COOKIES.get("time_zone", "")
    return chosen if chosen in time_zones() else settings.TIME_ZONE


def show(
    request: Request, template: str, context: Mapping[str, Any], *, partial: str = "", status: int = HTTPStatus.OK
) -> HttpResponse:
    """htmx gets one part of the same template."""
    return render(request, f"{template}#{partial}" if partial and request.htmx else template, context, status=status)


def submitted(form: BaseForm, act: Callable[[dict[str, Any]], object]) -> bool:
    """Act on a valid form. If the action is refused, the form carries the reason and everything that was typed."""
    if not form.is_valid():
        return False
    try:
        act(form.cleaned_data)
    except RefusedError as refusal:
        shown = (
            refusal.field in form.fields and not form[refusal.field].is_hidden and refusal.status != HTTPStatus.CONFLICT
        )
        form.add_error(refusal.field if shown else None, refusal.message)
        return False
    return True


def status_of(*forms: BaseForm) -> int:
    if any(map(is_stale, forms)):
        return HTTPStatus.CONFLICT
    return HTTPStatus.UNPROCESSABLE_ENTITY if any(form.errors for form in forms) else HTTPStatus.OK


def report(request: Request, act: Callable[[], object], done: str) -> None:
    """For a button that has no fields: say on the next page how it went."""
    try:
        act()
    except RefusedError as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, done)


def posted(request: HttpRequest, button: str = "") -> Any:
    """The data for a form, if it was this form's button that was pressed."""
    return request.POST if request.method == "POST" and (not button or button in request.POST) else None
