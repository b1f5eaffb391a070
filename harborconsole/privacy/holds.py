"""Legal holds. What one covers neither expires nor is erased."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from harborconsole.audit import history
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.privacy import belongings
from harborconsole.privacy.belongings import Belongings
from harborconsole.privacy.models import Hold, Retention
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require


class PlacedMeanwhileError(Exception):
    """The work starts afresh when it next falls due."""


def in_force() -> QuerySet[Hold]:
    return Hold.objects.filter(released_at=None)


def covered_by(*holds: Hold) -> Belongings:
    accounts = {hold.number for hold in holds if hold.kind == Hold.Kind.ACCOUNT}
    claims = {hold.number for hold in holds if hold.kind == Hold.Kind.CLAIM}
    return belongings.of_customers(accounts) | belongings.of_claims(claims)


def held() -> Belongings:
    return covered_by(*in_force())


def held_numbers() -> set[str]:
    """A case or an imported file that names one of these is held too."""
    return {*in_force().values_list("number", flat=True), *belongings.numbers_of(held())}


def lock(known: set[Hold]) -> Retention:
    """For a transaction that removes what was found before it began, when these holds were in force."""
    retention = Retention.locked()
    if not known.issuperset(in_force()):
        raise PlacedMeanwhileError("A legal hold was placed meanwhile")
    return retention


@transaction.atomic
def place_hold(*, kind: str, number: str, reason: str, by: User, now: datetime) -> Hold:
    """Two disputes may each hold the same thing, and it is kept until both are released."""
    require(by, Can.ADMINISTER)
    Retention.locked()
    hold = Hold(kind=kind, number=number, reason=reason, by=str(by), at=now)
    if not covered_by(hold):
        raise RefusedError("number", f"Nothing is stored for the {kind} {number}.")
    hold.save()
    history.record("hold.placed", f"Placed a {hold}", subject=hold, by=by, at=now, note=reason)
    return hold


@transaction.atomic
def release_hold(*, hold: Hold, reason: str, by: User, now: datetime) -> None:
    require(by, Can.ADMINISTER)
    if not in_force().filter(pk=hold.pk).update(released_at=now):
        raise ConflictError("hold", f"The {hold} has already been released.")
    history.record("hold.released", f"Released the {hold}", subject=hold, by=by, at=now, note=reason)
