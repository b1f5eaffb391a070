"""A form acts once, however often a double click or a reload sends it.

Each form is drawn with a token of its own. A view that has acted says where to go on to, and a repeat goes there too.
"""

import hashlib
import json
import time
from collections.abc import Callable
from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRedirect

from harborconsole.operations.models import SentForm

TOKEN = "form_token"  # noqa: S105 - the name of a field
# For a view that has acted and answers with a page, as when it shows a secret.
SHOWN_AT = "Content-Location"
_ONWARD = ("Location", "HX-Redirect", SHOWN_AT)
_WAIT_SECONDS, _PAUSE_SECONDS = 20, 0.1


def once(request: HttpRequest, view: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    if request.method != "POST" or not request.POST.get(TOKEN):
        return view()
    digest, give_up_at = _digest(request), time.monotonic() + _WAIT_SECONDS
    while time.monotonic() < give_up_at:
        sent, is_first = SentForm.objects.get_or_create(digest=digest, defaults={"at": timezone.now()})
        if is_first:
            return _act(sent, view)
        if sent.led_to:
            messages.info(request, "That form had already been sent, so nothing was done twice.")
            return go_to(request, sent.led_to)
        time.sleep(_PAUSE_SECONDS)
    detail = "It has not been answered yet, so it was not done again. Open the page afresh to see how it went."
    context = {"title": "That form was already sent", "detail": detail}
    return render(request, "errors/plain.html", context, status=HTTPStatus.LOCKED)


def go_to(request: HttpRequest, address: str) -> HttpResponse:
    """Open a whole page, even if htmx asked for a part."""
    return HttpResponseClientRedirect(address) if "HX-Request" in request.headers else redirect(address)


def _act(sent: SentForm, view: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    """No transaction spans the view, which may do slow work. A form that did nothing can be sent again."""
    try:
        response = view()
        sent.led_to = next((response[header] for header in _ONWARD if header in response), "")
        return response
    finally:
        if sent.led_to:
            sent.save(update_fields=["led_to"])
        else:
            sent.delete()


def _digest(request: HttpRequest) -> str:
    """A form that was changed before it was sent again is a new request."""
    fields = {name: values for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"}
    files = [(file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    sent = json.dumps([request.user.pk, request.path, fields, files], sort_keys=True)
    return hashlib.sha256(sent.encode()).hexdigest()
