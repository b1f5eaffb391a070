import sqlite3
import zipfile

import pytest
from django.contrib.auth.base_user import AbstractBaseUser
from django.core.management import CommandError, call_command
from django.db import IntegrityError

from harborconsole.staff.models import User
from tests.support.api import signed_in
from tests.support.forms import address, press
from tests.support.people import NEW_PASSWORD, PASSWORD, edit_person, is_signed_in, try_password, with_password
from tests.support.site import ROOT, Site


def lock_out(name):
    assert [try_password(name, "wrong").status_code for _ in range(5)][-1] == 429


def test_reactivating_a_person_does_not_revive_their_old_sign_in(owner, operator):
    old = signed_in(with_password(operator))
    edit_person(operator, by=owner, is_active="")
    edit_person(operator, by=owner, is_active="on")

    assert not is_signed_in(old)
    assert is_signed_in(try_password("olga").client)


def test_nor_that_of_someone_whom_an_earlier_release_deactivated(owner, operator):
    old = signed_in(operator)
    User.objects.filter(pk=operator.pk).update(is_active=False)
    edit_person(operator, by=owner, is_active="on")

    assert not is_signed_in(old)


def test_neither_an_upgrade_nor_a_new_surname_signs_anyone_out(owner, operator):
    client = signed_in(operator)
    edit_person(operator, by=owner, last_name="Ostrova")

    assert is_signed_in(client)
    assert client.session["_auth_user_hash"] == AbstractBaseUser.get_session_auth_hash(operator)


@pytest.mark.parametrize(("taken", "wanted"), [("olga", "Olga"), ("Örjan", "örjan")])
def test_capitals_do_not_make_another_name(owner, designer, monkeypatch, taken, wanted):
    User.objects.create_user(taken)
    monkeypatch.setenv("HARBOR_PASSWORD", PASSWORD)

    for person in (None, designer):
        assert "already has that name" in edit_person(person, by=owner, username=wanted, new_password=PASSWORD).text
    with pytest.raises(CommandError, match="already has that name"):
        call_command("add_person", wanted, role="operator")
    assert not User.objects.filter(username=wanted).exists()


def test_the_database_refuses_a_namesake_too(operator):
    with pytest.raises(IntegrityError):
        User.objects.create_user("OLGA")


def test_a_name_signs_in_with_any_capitals_and_they_give_no_further_guesses(operator):
    with_password(operator)

    assert is_signed_in(try_password("Olga").client)
    assert [try_password(name, "wrong").status_code for name in ("olga", "Olga", "oLga", "olGa", "OLGA")][-1] == 429


def test_stored_namesakes_each_sign_in_as_themselves_and_can_be_changed(owner, operator):
    pair = with_password(operator), with_password(User.objects.create_user("Olga", is_namesake=True))

    assert [try_password(one.username).wsgi_request.user for one in pair] == list(pair)
    assert all("Saved" in edit_person(one, by=owner, role="designer").text for one in pair)
    edit_person(pair[1], by=owner, username="olga.b")
    assert not User.objects.get(username="olga.b").is_namesake


def test_a_released_data_folder_that_holds_namesakes_opens(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/harborconsole/operations/releases/0.1.0.zip") as release:
        release.extractall(tmp_path)
    with sqlite3.connect(tmp_path / "harbor.sqlite3") as database:
        database.executemany("UPDATE staff_user SET username = ? WHERE id = ?", [("olga", 1), ("Olga", 2)])
    with Site(tmp_path, postgres="") as site:
        site.manage("migrate")

        assert site.ask("[User.objects.get(pk=pk).username for pk in (1, 2)]") == "['olga', 'Olga']"


def test_an_owners_reset_lifts_that_persons_lockout_alone(owner, operator, colleague):
    for person in (operator, colleague):
        lock_out(with_password(person).username)
    edit_person(operator, by=owner, new_password=NEW_PASSWORD)

    assert is_signed_in(try_password("olga", NEW_PASSWORD).client)
    assert try_password("colin").status_code == 429


def test_so_does_a_reset_by_command(owner, monkeypatch):
    lock_out(with_password(owner).username)
    monkeypatch.setenv("HARBOR_PASSWORD", NEW_PASSWORD)
    call_command("changepassword", "owen")

    assert is_signed_in(try_password("owen", NEW_PASSWORD).client)
    with pytest.raises(CommandError, match="Nobody is named nia"):
        call_command("changepassword", "nia")


@pytest.mark.parametrize("screen", ["people", "preferences"])
def test_changing_ones_own_password_ends_only_ones_other_sign_ins_and_says_so(owner, screen):
    here, elsewhere = signed_in(with_password(owner)), signed_in(owner)
    if screen == "people":
        page = edit_person(owner, by=here, new_password=NEW_PASSWORD)
    else:
        typed = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
        page = press(here.get("/preferences/"), "Change password", **typed)

    assert "You stay signed in here, and are signed out everywhere else" in page.text
    assert (is_signed_in(here), is_signed_in(elsewhere)) == (True, False)
    assert is_signed_in(try_password("owen", NEW_PASSWORD).client)


def test_an_owner_who_steps_down_lands_on_a_page_that_they_may_see(owner):
    User.objects.create_user("other", role="owner")
    page = edit_person(owner, by=owner, role="auditor")

    assert (address(page), page.status_code) == ("/", 200)
