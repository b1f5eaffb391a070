"""Codes from an authenticator app, and recovery codes for when it is lost.

django-otp accepts each code once, and doubles the wait after each wrong one.
"""

import math
from datetime import datetime

from django.db import transaction
from django.template.defaultfilters import pluralize
from django_otp.models import Device
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from harborconsole.audit import history
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.staff.models import SignInSettings, User

RECOVERY_CODES = 10
_DIGITS_IN_AN_APPS_CODE = 6


def has_second_factor(person: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=person).exists())


def ids_with_second_factor() -> set[int]:
    return set(TOTPDevice.objects.values_list("user", flat=True))


def owes_second_factor(person: User) -> bool:
    """Whoever has no password is the provider's to check."""
    is_asked = person.has_usable_password() and SignInSettings.current().requires_second_factor
    return is_asked and not has_second_factor(person)


def recovery_codes_left(person: User) -> int:
    return int(StaticToken.objects.filter(device__user=person).count())


@transaction.atomic
def add_second_factor(*, person: User, key: str, code: str, now: datetime) -> list[str]:
    """`code` shows that their app has the key. Gives the recovery codes, and ends the sign-ins that were not asked."""
    # This also locks the person's row, so that two tabs cannot each add a device.
    person.end_sign_ins()
    if has_second_factor(person):
        raise ConflictError("code", "You already have a second factor.")
    if not TOTPDevice.objects.create(user=person, name="Authenticator app", key=key).verify_token(_tidy(code)):
        raise RefusedError("code", "That code does not match. Check the time on your phone, and try the next one.")
    history.record("person.second_factor_added", "Set up a second factor", subject=person, by=person, at=now)
    return _issue_recovery_codes(person)


@transaction.atomic
def renew_recovery_codes(*, person: User, now: datetime) -> list[str]:
    history.record("person.recovery_renewed", "Made new recovery codes", subject=person, by=person, at=now)
    return _issue_recovery_codes(person)


@transaction.atomic
def remove_second_factor(*, person: User, by: object, now: datetime) -> None:
    """A lost device may still be signed in, so every sign-in ends."""
    StaticDevice.objects.filter(user=person).delete()
    if TOTPDevice.objects.filter(user=person).delete()[0]:
        person.end_sign_ins()
        history.record("person.second_factor_removed", "Removed the second factor", subject=person, by=by, at=now)


def check_code(*, person: User, code: str, now: datetime) -> None:
    code = _tidy(code)
    kind = TOTPDevice if len(code) == _DIGITS_IN_AN_APPS_CODE else StaticDevice
    # A wrong code must stay counted, so the refusal is raised only after the commit.
    with transaction.atomic():
        device = kind.objects.select_for_update().filter(user=person).first()
        wait = _seconds_to_wait(device, now) if device else 0
        is_right = device is not None and device.verify_token(code)
        if is_right and kind is StaticDevice:
            history.record("person.recovered", "Used a recovery code", subject=person, by=person, at=now)
    if not is_right:
        waiting = f"After a wrong code you must wait. Try again in {wait} second{pluralize(wait)}."
        raise RefusedError("code", waiting if wait else "That code is wrong, or has been used.")


def _seconds_to_wait(device: Device, now: datetime) -> int:
    is_allowed, why = device.verify_is_allowed()
    return 0 if is_allowed else math.ceil((why["locked_until"] - now).total_seconds())


def _issue_recovery_codes(person: User) -> list[str]:
    StaticDevice.objects.filter(user=person).delete()
    device = StaticDevice.objects.create(user=person, name="Recovery codes")
    codes = [StaticToken.random_token() for _ in range(RECOVERY_CODES)]
    StaticToken.objects.bulk_create(StaticToken(device=device, token=code) for code in codes)
    return codes


def _tidy(code: str) -> str:
    """Apps show a code in two groups."""
    return "".join(code.split()).lower()
