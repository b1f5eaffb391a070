from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from harborconsole.audit.history import history_of
from harborconsole.console.sign_in import codes
from harborconsole.staff.second_factor import has_second_factor
from tests.support.api import signed_in
from tests.support.forms import address, press
from tests.support.people import (
    NEW_PASSWORD,
    PASSWORD,
    code_from,
    edit_person,
    is_signed_in,
    try_password,
    with_password,
)

OWN_PAGE = "/preferences/second-factor/"


@pytest.fixture(autouse=True)
def _no_wait_after_a_wrong_code(settings):
    settings.OTP_TOTP_THROTTLE_FACTOR = settings.OTP_STATIC_THROTTLE_FACTOR = 0


def set_up(client):
    page = client.get(OWN_PAGE)
    key = page.context["key"]
    shown = press(page, "Turn it on", code=code_from(key), password=PASSWORD)
    # The code that confirmed the key is spent.
    return SimpleNamespace(client=client, next_code=code_from(key, steps_ahead=1), recovery=shown.context["codes"])


@pytest.fixture
def olga(operator):
    return set_up(signed_in(with_password(operator)))


def give_code(code, *, client=None):
    return (client or try_password("olga").client).post("/sign-in/code/", {"code": code}, follow=True)


def test_the_password_alone_signs_nobody_in_and_a_code_works_once(olga):
    asked = Client().post("/sign-in/", {"username": "olga", "password": PASSWORD, "next": "/claims/"}, follow=True)
    assert (address(asked), is_signed_in(asked.client)) == ("/sign-in/code/", False)

    assert address(press(asked, "Sign in", code=f"{olga.next_code[:3]} {olga.next_code[3:]}")) == "/claims/"
    again = give_code(olga.next_code)
    assert ("wrong, or has been used" in again.text, is_signed_in(again.client)) == (True, False)


def test_nor_does_the_code_alone(olga):
    page = give_code(olga.next_code, client=try_password("olga", "wrong").client)

    assert ("Give your password first" in page.text, is_signed_in(page.client)) == (True, False)


def test_a_password_is_forgotten_after_a_while_and_after_a_reset(olga, owner, operator, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(codes, "TIME_TO_ANSWER", timedelta(0))
        assert address(give_code(olga.next_code)) == "/sign-in/"
    waiting = try_password("olga").client
    edit_person(operator, by=owner, new_password=NEW_PASSWORD)

    assert address(give_code(olga.next_code, client=waiting)) == "/sign-in/"


def test_after_a_wrong_code_even_the_right_one_must_wait(olga, settings):
    settings.OTP_TOTP_THROTTLE_FACTOR = settings.OTP_STATIC_THROTTLE_FACTOR = 3600
    for wrong, right in (("sixsix", olga.next_code), ("nonsense", olga.recovery[0])):
        give_code(wrong)
        page = give_code(right)
        assert ("you must wait" in page.text, is_signed_in(page.client)) == (True, False)


def test_setting_up_needs_the_password_and_a_code_and_ends_other_sign_ins(operator):
    here, elsewhere = signed_in(with_password(operator)), signed_in(operator)
    page = here.get(OWN_PAGE)

    assert "not your password" in press(page, "Turn", code=code_from(page.context["key"]), password="wrong").text
    refused = press(page, "Turn", code="wrong", password=PASSWORD)
    assert ("does not match" in refused.text, refused.context["key"]) == (True, page.context["key"])
    assert (has_second_factor(operator), is_signed_in(elsewhere)) == (False, True)
    set_up(here)
    assert (is_signed_in(here), is_signed_in(elsewhere)) == (True, False)


def test_a_recovery_code_works_once_and_new_ones_replace_the_old(olga, operator):
    assert [is_signed_in(give_code(olga.recovery[0].upper()).client) for _ in range(2)] == [True, False]
    assert history_of([operator]).last().summary == "Used a recovery code"
    page = olga.client.get(OWN_PAGE)
    assert ("9 recovery codes left" in page.text, olga.recovery[1] in page.text) == (True, False)

    renewed = press(page, "Make new", password=PASSWORD).context["codes"]
    assert [is_signed_in(give_code(code).client) for code in (olga.recovery[1], renewed[0])] == [False, True]


def test_a_person_removes_their_own_only_with_their_password(olga, operator):
    press(olga.client.get(OWN_PAGE), "Remove", password="wrong")
    assert has_second_factor(operator)
    press(olga.client.get(OWN_PAGE), "Remove", password=PASSWORD)

    assert is_signed_in(olga.client)
    assert is_signed_in(try_password("olga").client)


def test_an_owner_is_asked_first_and_then_lets_back_in_whoever_lost_their_device(olga, operator, owner):
    question = signed_in(owner).get(f"/settings/people/{operator.pk}/second-factor/")
    assert has_second_factor(operator)
    press(question, "Remove it")

    assert (is_signed_in(olga.client), is_signed_in(try_password("olga").client)) == (False, True)
    assert history_of([operator]).last().by == "owen"


def test_so_does_a_command(olga):
    call_command("remove_second_factor", "olga")

    assert is_signed_in(try_password("olga").client)
    with pytest.raises(CommandError, match="olga has no second factor"):
        call_command("remove_second_factor", "olga")


def test_once_it_is_required_nothing_else_opens_until_it_is_set_up(owner, auditor):
    client = signed_in(with_password(auditor))
    press(signed_in(owner).get("/settings/signing-in/"), "Save", requires_second_factor="on")

    assert {client.get(url)["Location"] for url in ("/", "/claims/?format=csv", "/preferences/")} == {OWN_PAGE}
    assert client.get("/counts/", headers={"HX-Request": "true"})["HX-Redirect"] == OWN_PAGE
    set_up(client)
    assert client.get("/claims/").status_code == 200
    assert address(press(client.get(OWN_PAGE), "Remove", password=PASSWORD)) == OWN_PAGE
