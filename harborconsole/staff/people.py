"""Add, find and change the people who sign in."""

from datetime import datetime

from axes.utils import reset as reset_lockouts
from django.db import IntegrityError, transaction

from harborconsole.audit import history
from harborconsole.core.errors import RefusedError
from harborconsole.staff.models import Role, User
from harborconsole.staff.second_factor import remove_second_factor

_NAME_IS_TAKEN = "Someone already has that name. Capitals do not make it another."


def people_named(name: str) -> list[User]:
    """Whatever the capitals. They are compared here, as SQLite knows only those of ASCII."""
    names = User.objects.values_list("username", flat=True)
    return list(User.objects.filter(username__in=[one for one in names if one.casefold() == name.casefold()]))


def person_named(name: str) -> User | None:
    """Namesakes from an earlier release are told apart by their exact capitals."""
    alike = people_named(name)
    return alike[0] if len(alike) == 1 else next((one for one in alike if one.username == name), None)


@transaction.atomic
def save_person(*, person: User, password: str = "", by: object, now: datetime) -> None:
    _require_an_owner_is_left(person)
    stored = User.objects.select_for_update().filter(pk=person.pk).first()
    if stored is None or stored.username != person.username:
        _take_name(person)
    if stored is not None:
        # Reactivating counts too, for those whom an earlier release deactivated.
        person.sign_outs = stored.sign_outs + (stored.is_active != person.is_active)
    _change_way_in(person, stored, password, by, now)
    if password:
        _set_password(person, password)
    try:
        person.save()
    except IntegrityError as error:
        raise RefusedError("username", _NAME_IS_TAKEN) from error
    summary = (
        f"Saved {person.username} as {person.get_role_display().lower()}{'' if person.is_active else ', deactivated'}"
    )
    history.record("person.saved", summary, subject=person, by=by, at=now, password_changed=bool(password))


@transaction.atomic
def change_password(*, person: User, password: str, by: object, now: datetime) -> None:
    _set_password(person, password)
    person.save(update_fields=["password"])
    history.record("person.password_changed", "Changed the password", subject=person, by=by, at=now)


def _require_an_owner_is_left(person: User) -> None:
    owners = User.objects.select_for_update().filter(role=Role.OWNER, is_active=True)
    if [owner.pk for owner in owners] == [person.pk] and not (person.is_active and person.role == Role.OWNER):
        raise RefusedError("role", "The console needs at least one active claims owner.")


def _take_name(person: User) -> None:
    if any(other != person for other in people_named(person.username)):
        raise RefusedError("username", _NAME_IS_TAKEN)
    person.is_namesake = False


def _change_way_in(person: User, stored: User | None, password: str, by: object, now: datetime) -> None:
    """Nobody has both. A password would outlast their removal at the provider."""
    if stored and person.uses_single_sign_on == stored.uses_single_sign_on:
        return
    if not (person.uses_single_sign_on or password):
        raise RefusedError("new_password", "Without single sign-on, they need a password.")
    person.issuer = person.subject = ""
    person.set_unusable_password()
    if stored:
        remove_second_factor(person=person, by=by, now=now)
        summary = f"Moved to {'single sign-on' if person.uses_single_sign_on else 'a password'}"
        history.record("person.moved", summary, subject=person, by=by, at=now)


def _set_password(person: User, password: str) -> None:
    if person.uses_single_sign_on:
        raise RefusedError("new_password", f"{person.username} uses single sign-on, and so can have no password.")
    person.set_password(password)
    reset_lockouts(username=person.username)
