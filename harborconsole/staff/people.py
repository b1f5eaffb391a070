"""Add and change the people who sign in."""

from datetime import datetime

from django.db import transaction

from harborconsole.audit import history
from harborconsole.core.errors import RefusedError
from harborconsole.staff.models import Role, User


@transaction.atomic
def save_person(*, person: User, password: str = "", by: object, now: datetime) -> None:
    owners = User.objects.select_for_update().filter(role=Role.OWNER, is_active=True)
    if [owner.pk for owner in owners] == [person.pk] and not (person.is_active and person.role == Role.OWNER):
        raise RefusedError("role", "The console needs at least one active claims owner.")
    if password:
        person.set_password(password)
    person.save()
    summary = (
        f"Saved {person.username} as {person.get_role_display().lower()}{'' if person.is_active else ', deactivated'}"
    )
    history.record("person.saved", summary, subject=person, by=by, at=now, password_changed=bool(password))
