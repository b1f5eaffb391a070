"""Save several settings forms as one change."""

from functools import wraps
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http.response import HttpResponseBase
from django.utils import timezone

from harborconsole.console.pages import Request, View
from harborconsole.desk.changes import save_setting
from harborconsole.reviews.models import QueueSettings


def save_all(request: Request, edited: list[Any]) -> bool:
    if not all([form.is_valid() for form in edited]):  # noqa: C419 - every form must show its errors
        return False
    with transaction.atomic():
        for form in edited:
            save_setting(form=form, by=request.user, now=timezone.now())
    messages.success(request, "Saved.")
    return True


def in_turn(view: View) -> View:
    """Two people who save at the same moment take turns, so that the second's form notices the first's change."""

    @wraps(view)
    def taking_turns(request: Request, **arguments: Any) -> HttpResponseBase:
        if request.method != "POST":
            return view(request, **arguments)
        with transaction.atomic():
            # These rows always exist, which the row that is being saved may not.
            list(QueueSettings.objects.select_for_update().order_by("pk"))
            return view(request, **arguments)

    return taking_turns
