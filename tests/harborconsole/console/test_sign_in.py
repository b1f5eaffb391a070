import re

from django.test import Client

from harborconsole.staff.keys import find_key
from harborconsole.staff.models import User
from tests.support.api import signed_in

PASSWORD = "a long enough phrase"


def test_one_click_sign_in_is_for_the_demo_on_loopback_only(db, settings):
    User.objects.create_user("demo-owner", role="owner")
    assert Client().post("/sign-in/owner/").status_code == 404

    settings.DEMO = True
    assert Client(REMOTE_ADDR="192.0.2.7").post("/sign-in/owner/").status_code == 404
    assert Client().post("/sign-in/owner/", headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 404
    assert Client().post("/sign-in/owner/", {"next": "//example.com"})["Location"] == "/"


def test_the_owner_adds_a_person_and_guessing_their_password_is_throttled(owner):
    signed_in(owner).post(
        "/settings/people/", {"username": "nia", "role": "operator", "is_active": "on", "new_password": PASSWORD}
    )

    def sign_in(password):
        return Client().post("/sign-in/", {"username": "nia", "password": password}).status_code

    assert sign_in(PASSWORD) == 302
    assert [sign_in("wrong") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert sign_in(PASSWORD) == 429


def test_the_last_owner_cannot_be_demoted(owner):
    response = signed_in(owner).post(
        f"/settings/people/{owner.pk}/", {"username": "owen", "role": "operator", "is_active": "on"}
    )

    assert "at least one active claims owner" in response.text
    assert User.objects.get().role == "owner"


def test_a_key_is_shown_once_and_can_be_revoked(owner):
    client = signed_in(owner)
    page = client.post(
        "/settings/keys/", {"name": "Feed", "scopes": ["billing"], "sources": ["payment"], "requests_per_minute": 9}
    ).text
    secret = re.search(r"hc_[\w-]{40,}", page)[0]

    assert secret not in client.get("/settings/keys/").text
    client.post(f"/settings/keys/{find_key(secret).pk}/revoke/")
    assert find_key(secret) is None


def test_the_owner_changes_settings_and_that_is_recorded(owner):
    client = signed_in(owner)
    context = client.get("/settings/").context
    form = {field.html_name: field.value() for one in (context["form"], *context["queues"]) for field in one}
    page = client.post("/settings/", form | {"claim_hours": 72, "requests-due_hours": 8}, follow=True).text

    assert "claim status, in hours to 72" in page
    assert "Changed Requests: due after, in hours to 8" in page


def test_an_expired_sign_in_is_never_swapped_into_a_page(db):
    assert Client().get("/items/", headers={"HX-Request": "true"}).status_code == 401


def test_pages_carry_a_strict_policy_and_warn_when_no_worker_runs(operator):
    response = signed_in(operator).get("/")

    assert "default-src 'none'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert "No worker is running" in response.text
