"""Sign in, and change people, through the console's own forms."""

from base64 import b32decode

from django.test import Client
from django_otp.oath import totp

from harborconsole.staff.models import User
from tests.support.api import signed_in
from tests.support.forms import press

PASSWORD, NEW_PASSWORD = "a long enough phrase", "another long phrase"


def with_password(person):
    person.set_password(PASSWORD)
    person.save()
    return person


def try_password(name, password=PASSWORD, *, client=None, **request):
    return (client or Client()).post("/sign-in/", {"username": name, "password": password}, **request)


def is_signed_in(client):
    return client.get("/preferences/").status_code == 200


def edit_person(person, *, by, **typed):
    """`by` is an owner, or their client."""
    client = signed_in(by) if isinstance(by, User) else by
    return press(client.get(f"/settings/people/{person.pk}/" if person else "/settings/people/"), "Save", **typed)


def code_from(key, *, steps_ahead=0):
    """What an authenticator app shows, given the key as the console prints it."""
    return f"{totp(b32decode(key.replace(' ', '')), drift=steps_ahead):06}"
