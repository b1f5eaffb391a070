"""Which person an identity is, and what their groups let them do."""

import re
from datetime import datetime

from django.db import transaction

from harborconsole.audit import history
from harborconsole.core.provider_settings import Provider
from harborconsole.staff.models import Role, User
from harborconsole.staff.people import people_named, person_named
from harborconsole.staff.single_sign_on.protocol import Identity, SignOnError

_BY = "Single sign-on"
_NOT_IN_A_NAME = re.compile(r"[^\w.@+-]")


def admit(*, identity: Identity, provider: Provider, now: datetime) -> User:
    role = next((Role(role) for role, groups in provider.groups_by_role if identity.groups & set(groups)), None)
    if role is None:
        _shut_out(identity, now)
        raise SignOnError("You are in none of the groups that may use this console. Ask whoever manages your groups.")
    with transaction.atomic():
        person = _known(identity) or _newcomer(identity)
        if not person.is_active:
            raise SignOnError("A claims owner has turned off your access to this console.")
        _bring_up_to_date(person, identity, role, now)
    return person


def _known(identity: Identity) -> User | None:
    return User.objects.select_for_update().filter(issuer=identity.issuer, subject=identity.subject).first()


@transaction.atomic
def _shut_out(identity: Identity, now: datetime) -> None:
    if person := _known(identity):
        person.end_sign_ins()
        history.record("person.refused", "Signed out, as no group gives them a role", subject=person, by=_BY, at=now)


def _newcomer(identity: Identity) -> User:
    """A name proves nothing, so it leads to an existing person only if a claims owner has said that it should."""
    name = _NOT_IN_A_NAME.sub("-", User.normalize_username(identity.name))[:150]
    if not name:
        raise SignOnError("The provider gave neither a preferred_username nor an email for you.")
    if not people_named(name):
        person = User(username=name, uses_single_sign_on=True)
        person.set_unusable_password()
        return person
    # An issuer other than this one is a provider that has since been replaced.
    expected = User.objects.select_for_update().filter(uses_single_sign_on=True).exclude(issuer=identity.issuer)
    if (named := person_named(name)) and (waiting := expected.filter(pk=named.pk).first()):
        return waiting
    raise SignOnError(
        f"Someone here is already named {name}. If that is you, ask a claims owner to move you to single sign-on."
    )


def _bring_up_to_date(person: User, identity: Identity, role: Role, now: datetime) -> None:
    is_news = (person.issuer, person.subject, person.role) != (identity.issuer, identity.subject, role)
    person.issuer, person.subject, person.role = identity.issuer, identity.subject, role
    person.first_name = identity.first_name or person.first_name
    person.last_name = identity.last_name or person.last_name
    person.save()
    if is_news:
        summary = f"Admitted {person.username} as {role.label.lower()}, by their groups"
        history.record("person.admitted", summary, subject=person, by=_BY, at=now)
