"""Save several settings forms as one change."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.utils import timezone

from harborconsole.console.pages import Request
from harborconsole.desk.changes import save_setting


def save_all(request: Request, edited: list[Any]) -> bool:
    if not all([form.is_valid() for form in edited]):  # noqa: C419 - every form must show its errors
        return False
    with transaction.atomic():
        for form in edited:
            save_setting(form=form, by=request.user, now=timezone.now())
    messages.success(request, "Saved.")
    return True
