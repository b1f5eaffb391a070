"""Keys, idempotency and bad input."""

import pytest
from django.test import Client
from django.utils import timezone

from harborconsole.conversations.models import Conversation, Turn
from harborconsole.intake.models import Draft, Upload
from harborconsole.staff.keys import revoke_key
from harborconsole.staff.models import ApiKey
from tests.support.api import ACCOUNT, PROMISE, Api, at_once
from tests.support.files import PDF

TURNS, ONCE = "/conversations/c1/turns", {"Idempotency-Key": "k1"}


def test_a_key_is_needed_has_scopes_and_can_be_revoked(api):
    assert Client().post(f"/api/v1{TURNS}", {"reply": "Hi"}, content_type="application/json").status_code == 401
    assert Api(scopes=["billing"]).post(TURNS, {"reply": "Hi"}).status_code == 403
    assert (
        Api(scopes=["records"])
        .post("/claims/CLM-24-0871/decisions", {"outcome": "covered", "applies_to": "all"})
        .status_code
        == 403
    )
    assert api.post(TURNS, {"reply": "Hi"}).status_code == 200
    revoke_key(key=api.key, by="tests", now=timezone.now())
    assert api.post(TURNS, {"reply": "Hi"}).status_code == 401


def test_a_keys_secret_is_not_stored(api):
    assert api.secret[8:] not in str(list(ApiKey.objects.values()))


def test_a_key_over_its_rate_limit_is_told_when_to_come_back(desk, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda moment=timezone.now(): moment)  # noqa: B008
    limited = Api(requests_per_minute=2)
    responses = [limited.post(TURNS, {"reply": "Hi"}) for _ in range(3)]

    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[2]["Retry-After"]) <= 60
    assert Api().post(TURNS, {"reply": "Hi"}).status_code == 200


def test_a_repeated_post_gets_the_first_answer_and_does_nothing(api):
    answers = [api.ok(TURNS, {"reply": PROMISE}, **ONCE) for _ in range(3)]

    assert answers == [answers[0]] * 3
    assert (answers[0]["action"], Turn.objects.count()) == ("retry", 1)
    assert api.post(TURNS, {"reply": "Hello."}, **ONCE).status_code == 409


def test_a_repeated_upload_is_stored_once(api):
    assert api.upload(**ONCE).json() == api.upload(**ONCE).json()
    assert api.upload(content=PDF, **ONCE).status_code == 409
    assert Upload.objects.count() == 1


def test_concurrent_repeats_act_once(transactional_db, api):
    loss = {"policy_number": "HC-HO-440120", "loss_type": "theft", "loss_date": "2026-01-05", "loss_summary": "Bike"}
    answers = at_once(
        8,
        lambda _: api.ok("/conversations/c1/tools/start_claim_draft", {"account": ACCOUNT, "arguments": loss}, **ONCE),
    )

    assert {answer["draft_id"] for answer in answers} == {Draft.objects.get().number}


BAD = {
    "not valid JSON": (TURNS, '{"reply": ', 400),
    "nested more than": (TURNS, '{"reply": "x", "events": ' + "[" * 50_000, 400),
    "must be a JSON object": (TURNS, "[]", 400),
    "body: Larger than 1 MB": (TURNS, {"reply": "x", "padding": "x" * 1_100_000}, 413),
    "reply: String should have at most 20000": (TURNS, {"reply": "x" * 20_001}, 422),
    "reply: Field required": (TURNS, {}, 422),
    "reply: Holds a NUL": (TURNS, {"reply": "a\0b"}, 422),
    "events.0.user: Holds a NUL": (TURNS, {"reply": "x", "events": [{"user": "\ud800"}]}, 422),
    "events.0: An event has": (TURNS, {"reply": "x", "events": [{"tool": "t"}]}, 422),
    "can_retry": (TURNS, {"reply": "x", "can_retry": "no"}, 422),
    "id: String should have at most 200": (f"/conversations/{'c' * 201}/turns", {"reply": "x"}, 422),
    "name: There is no tool": ("/conversations/c1/tools/approve_claim", {"account": ACCOUNT}, 404),
    "arguments.claim_number": (
        "/conversations/c1/tools/get_claim_status",
        {"account": ACCOUNT, "arguments": {"claim_number": 5}},
        422,
    ),
    "account: NOBODY": (
        "/conversations/c1/tools/get_claim_status",
        {"account": "nobody", "arguments": {"claim_number": "x"}},
        422,
    ),
    "no such route": ("/nothing", {}, 404),
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_input_names_its_cause_and_changes_nothing(api, cause):
    path, body, status = BAD[cause]
    response = api.post(path, body)

    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert not Conversation.objects.exists()


@pytest.mark.parametrize(
    "result",
    [
        '{"status": "answered", "claim_number": "A\\u0000\\ud800", "decision_type": "claim_progress", '
        '"stage": "\\u0000", "observed_at": "2026-01-01"}',
        {"status": "answered", "claim_number": ["x"], "observed_at": 5},
        {"status": "checked", "draft_id": "x" * 500, "files": 7},
        float("nan"),
    ],
)
def test_a_strange_receipt_still_gives_a_verdict(api, result):
    answer = api.turn(PROMISE, events=[{"tool": "get_claim_status", "result": result}], can_retry=False)

    assert (answer["action"], answer["findings"][0]["rule"] != "failure") == ("replace", True)


def test_a_conversation_id_may_hold_any_character(api):
    api.turn("Hello.", "whatsapp:%2B44%2Fcaf%C3%A9%201")

    assert Conversation.objects.get().name == "whatsapp:+44/café 1"
