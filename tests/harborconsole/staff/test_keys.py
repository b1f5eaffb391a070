from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone
from starlette.testclient import TestClient

from harborconsole import protocols
from harborconsole.staff.keys import find_key
from harborconsole.staff.models import ApiKey
from tests.support.api import ACCOUNT, Api, signed_in
from tests.support.forms import press


def test_revoking_asks_first(owner):
    api = Api()
    question = signed_in(owner).get(f"/settings/keys/{api.key.pk}/revoke/")

    assert "Revoke the key “Tests”?" in question.text
    assert find_key(api.secret) == api.key
    assert "Revoked the key Tests" in press(question, "Revoke").text
    assert find_key(api.secret) is None


def test_a_key_is_issued_for_some_days_or_for_good(owner):
    for days in ("30", ""):
        press(signed_in(owner).get("/settings/keys/"), "Issue", name="Feed", scopes="records", days=days)
    call_command("add_key", "Feed", "--scopes", "records", "--days", "7")

    lives = [key.expires_at and (key.expires_at - key.created_at).days for key in ApiKey.objects.order_by("pk")]
    assert lives == [30, None, 7]
    with pytest.raises(CommandError, match="--days must be from 1"):
        call_command("add_key", "Feed", "--scopes", "records", "--days", "0")


def test_an_expired_key_is_refused_at_every_way_in(transactional_db, owner, settings, model):
    settings.MODEL_URL = model.url
    headers = {"Authorization": f"Bearer {Api().secret}", "X-Harbor-Account": ACCOUNT}

    def refusals_with(time_left):
        ApiKey.objects.update(expires_at=timezone.now() + time_left)
        answers = [Client(headers=headers).get(path) for path in ("/api/v1/reviews", "/metrics")]
        with TestClient(protocols.application, headers=headers) as client:
            answers += [client.post(path, json=[]) for path in ("/v1/chat/completions", "/v1/responses", "/mcp")]
        return {answer.status_code == 401 for answer in answers}

    assert refusals_with(timedelta(hours=1)) == {False}
    assert refusals_with(timedelta(0)) == {True}
    assert "Expired" in signed_in(owner).get("/settings/keys/").text


def test_finding_a_key_is_one_query(db, django_assert_num_queries):
    api = Api()
    with django_assert_num_queries(1):
        assert find_key(api.secret) == api.key
