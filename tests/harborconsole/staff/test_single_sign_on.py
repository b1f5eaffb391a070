from datetime import timedelta

import httpx
import pytest
from django.contrib.sessions.models import Session
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from harborconsole.audit.history import history_of
from harborconsole.core.provider_settings import provider_from
from harborconsole.operations.worker import JOBS
from harborconsole.staff.models import SignInSettings, User
from tests.support.people import NEW_PASSWORD, edit_person, is_signed_in, try_password, with_password
from tests.support.site import free_port


@pytest.fixture
def provider(db, provider):
    provider.knows("s-1", preferred_username="olga", given_name="Olga", family_name="Ostrova", groups=["desk"])
    return provider


def way_back(client, *, wanted="", **answer):
    """The address to which the provider sends this browser back."""
    there = client.get("/sign-in/provider/", {"next": wanted})["Location"]
    return httpx.post(there, data=answer).headers["Location"]


def sign_on(subject="s-1", **options):
    client = Client()
    return client.get(way_back(client, sub=subject, **options))


def refusal(response):
    assert response.status_code in (403, 503)
    assert not is_signed_in(response.client)
    return response.context["why"]


def test_a_newcomer_is_added_with_no_password_and_goes_where_they_wanted(provider):
    SignInSettings.objects.create(pk=1, requires_second_factor=True)
    response, person = sign_on(wanted="/claims/"), User.objects.get()

    assert (response["Location"], is_signed_in(response.client)) == ("/claims/", True)
    assert (person.username, str(person), person.role) == ("olga", "Olga Ostrova", "operator")
    assert not person.has_usable_password()
    assert sign_on(wanted="//example.com")["Location"] == "/"


@pytest.mark.parametrize(
    ("groups", "role"), [(["audit"], "auditor"), (["audit", "Claims leads"], "owner"), ("night desk", "operator")]
)
def test_the_role_follows_the_groups_and_the_person_follows_the_subject(provider, groups, role):
    sign_on()
    provider.knows("s-1", preferred_username="renamed", groups=groups)
    sign_on()

    assert User.objects.values_list("username", "role").get() == ("olga", role)
    assert role in history_of([User.objects.get()]).last().summary


@pytest.mark.parametrize("claims", [{}, {"groups": ["sales"]}, {"groups": "front desk"}, {"groups": [{"desk": 1}]}])
def test_without_a_group_nobody_is_added_and_earlier_sign_ins_end(provider, claims):
    earlier = sign_on().client
    for subject in ("s-1", "s-2"):
        provider.knows(subject, preferred_username=subject, **claims)
        assert "none of the groups" in refusal(sign_on(subject))

    assert (User.objects.count(), is_signed_in(earlier)) == (1, False)


def test_a_deactivated_person_stays_out(provider, owner):
    sign_on()
    edit_person(User.objects.get(username="olga"), by=owner, is_active="")

    assert "turned off your access" in refusal(sign_on())


def test_a_name_alone_takes_over_nobody(provider, owner):
    sign_on()
    for name in ("OWEN", "olga"):
        provider.knows("s-2", preferred_username=name, groups=["desk"])
        assert f"already named {name}" in refusal(sign_on("s-2"))


def test_the_name_is_the_email_where_there_is_no_other(provider):
    provider.knows("s-2", email="nia.o'neill@example.com", groups=["desk"])
    provider.knows("s-3", groups=["desk"])

    assert sign_on("s-2").wsgi_request.user.username == "nia.o-neill@example.com"
    assert "neither a preferred_username nor an email" in refusal(sign_on("s-3"))


def test_an_owner_moves_a_person_to_single_sign_on_and_back(provider, owner, operator, monkeypatch):
    by_password = try_password(with_password(operator).username).client
    edit_person(operator, by=owner, uses_single_sign_on="on")
    by_provider = sign_on()

    assert by_provider.wsgi_request.user == operator
    assert not any(map(is_signed_in, (by_password, try_password("olga").client)))
    assert "can have no password" in edit_person(operator, by=owner, new_password=NEW_PASSWORD).text
    monkeypatch.setenv("HARBOR_PASSWORD", NEW_PASSWORD)
    with pytest.raises(CommandError, match="can have no password"):
        call_command("changepassword", "olga")

    assert "they need a password" in edit_person(operator, by=owner, uses_single_sign_on="").text
    edit_person(operator, by=owner, uses_single_sign_on="", new_password=NEW_PASSWORD)
    assert is_signed_in(try_password("olga", NEW_PASSWORD).client)
    assert not is_signed_in(by_provider.client)
    assert "already named olga" in refusal(sign_on())


def test_a_person_who_is_added_needs_one_way_in(provider, owner):
    assert "they need a password" in edit_person(None, by=owner, username="olga").text
    edit_person(None, by=owner, username="olga", uses_single_sign_on="on")

    assert (is_signed_in(sign_on().client), User.objects.count()) == (True, 2)


def test_people_keep_their_place_when_the_provider_is_replaced(provider):
    sign_on()
    User.objects.update(issuer="https://old.example.com", subject="old-1")

    assert sign_on().wsgi_request.user == User.objects.get(issuer=provider.url, subject="s-1")


def test_the_way_back_works_once_and_only_in_the_browser_that_set_out(provider):
    client = Client()
    back = way_back(client, sub="s-1")

    assert "another browser" in refusal(Client().get(back))
    assert client.get(back).status_code == 302
    client.logout()
    assert "already used" in refusal(client.get(back))


def test_a_refusal_or_a_fault_at_the_provider_is_named(provider, settings):
    assert "access_denied" in refusal(sign_on(action="deny"))
    assert "call" not in refusal(Client().get("/sign-in/provider/back/", {"error": "Please call this number"}))
    settings.OIDC_PROVIDER = provider_from(provider.environment | {"HARBOR_OIDC_CLIENT_SECRET": "wrong"})
    assert "invalid_client" in refusal(sign_on())
    away = {"HARBOR_OIDC_ISSUER": f"http://127.0.0.1:{free_port()}"}
    settings.OIDC_PROVIDER = provider_from(provider.environment | away)
    assert "did not answer" in refusal(Client().get("/sign-in/provider/"))


def test_the_worker_forgets_a_sign_in_that_was_begun_and_left(provider):
    Client().get("/sign-in/provider/")

    JOBS["sign-ins"](timezone.now)
    assert Session.objects.count() == 1
    JOBS["sign-ins"](lambda: timezone.now() + timedelta(hours=13))
    assert Session.objects.count() == 0


def test_it_is_offered_only_when_it_is_set_up(provider, settings):
    assert "Use single sign-on" in Client().get("/sign-in/").text
    settings.OIDC_PROVIDER = provider_from({})

    assert "Use single sign-on" not in Client().get("/sign-in/").text
    assert Client().get("/sign-in/provider/").status_code == 404


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("CLIENT_SECRET", "", "also needs HARBOR_OIDC_CLIENT_SECRET"),
        ("OWNER_GROUPS", " , ", "needs the groups of a role"),
        ("ISSUER", "http://id.example.com", "must start with https://"),
        ("SCOPES", "profile", "must include openid"),
    ],
)
def test_a_faulty_setting_is_named(name, value, cause):
    good = {"ISSUER": "https://id.example.com", "CLIENT_ID": "harbor", "CLIENT_SECRET": "s", "OWNER_GROUPS": "leads"}
    with pytest.raises(ImproperlyConfigured, match=cause):
        provider_from({f"HARBOR_OIDC_{one}": given for one, given in (good | {name: value}).items()})
