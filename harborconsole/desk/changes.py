"""Every change of a setting is the claims owner's, and is recorded."""

from datetime import datetime
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Model
from django.forms import ModelForm

from harborconsole.audit import history
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require

M = TypeVar("M", bound=Model)


@transaction.atomic
def save_setting(*, form: ModelForm[M], by: User, now: datetime) -> M:
    require(by, Can.ADMINISTER)
    row = form.save()
    if changed := {name: _shown(form.cleaned_data[name]) for name in form.changed_data}:
        summary = f"Changed {row}: " + "; ".join(
            f"{str(form[name].label).lower()} to {value}" for name, value in changed.items()
        )
        history.record("setting.changed", summary, subject=row, by=by, at=now, **changed)
    return row


def _shown(value: Any) -> str:
    return str(value) if isinstance(value, str | int | Model) else ", ".join(map(str, value or ()))
