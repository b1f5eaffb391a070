"""A view says what it shows, and `page` records that before the answer leaves. Every download is recorded."""

from django.db.models import Model
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone

from harborconsole.audit.access import record_export, record_opening
from harborconsole.staff.models import User

_SHOWN = "shown_subject"


def shows(request: HttpRequest, subject: Model) -> None:
    setattr(request, _SHOWN, subject)


def record_access(request: HttpRequest, response: HttpResponseBase, *, by: User) -> None:
    subject, route = getattr(request, _SHOWN, None), request.resolver_match.view_name if request.resolver_match else ""
    if response.get("Content-Disposition", "").startswith("attachment"):
        record_export(subject=subject, route=route, by=by, now=timezone.now())
    elif subject is not None:
        record_opening(subject=subject, route=route, by=by, now=timezone.now())
