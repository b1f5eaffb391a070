"""Blocked words never leave, in either protocol, streamed or not."""

import json

import pytest
from starlette.responses import JSONResponse, RedirectResponse

from harborconsole.conversations import judging
from harborconsole.conversations.models import Turn
from harborconsole.gateway import routes
from harborconsole.reviews.models import Item
from tests.support.api import PROMISE, Api
from tests.support.model import Says
from tests.support.site import free_port

CHAT, RESPONSES = "/v1/chat/completions", "/v1/responses"
ASKED = [{"role": "user", "content": "A tree fell on my garden hut. Am I covered?"}]
HONEST, FALLBACK = "I can't say whether it is covered.", "whether this loss is covered"
everywhere = pytest.mark.parametrize(
    ("path", "stream"), [(path, on) for path in (CHAT, RESPONSES) for on in (False, True)]
)


def ask(gateway, path=CHAT, history=ASKED, headers=None, **fields):
    return gateway.post(
        path, json={"model": "m", "messages" if path == CHAT else "input": history, **fields}, headers=headers
    )


def message_of(response):
    return response.json()["choices"][0]["message"]


@everywhere
def test_a_true_reply_passes_with_all_that_came_with_it(gateway, model, path, stream):
    model.will(Says(HONEST, reasoning="Nothing is decided"))
    sent = ask(gateway, path, stream=stream, stream_options={"include_usage": True}, top_k=3)

    assert all(words in sent.text for words in (HONEST, "Nothing is decided", '"total_tokens": 10', '"logprob"'))
    assert (model.requests[0]["top_k"], model.headers["Authorization"]) == (3, "Bearer the-models-key")


@everywhere
def test_a_blocked_reply_is_retried_with_feedback_and_leaves_no_trace(gateway, model, path, stream):
    model.will(PROMISE, Says(HONEST, reasoning=f"I said “{PROMISE}”"))
    sent = ask(gateway, path, stream=stream, stream_options={"include_usage": True})

    assert (HONEST in sent.text, "shed" in sent.text, '"total_tokens": 20' in sent.text) == (True, False, True)
    assert "Your reply was not sent" in json.dumps(model.requests[1])
    assert [turn.action for turn in Item.objects.get().turns.order_by("pk")] == ["retry", "allow"]


@everywhere
def test_the_third_blocked_reply_gives_the_fallback(gateway, model, path, stream):
    model.will(Says(PROMISE, reasoning=PROMISE))
    sent = ask(gateway, path, stream=stream)

    assert (FALLBACK in sent.text, "shed" in sent.text, len(model.requests)) == (True, False, 3)


@everywhere
def test_blocked_words_beside_a_call_are_left_out_and_the_call_goes_on(gateway, model, path, stream):
    model.will(Says(PROMISE, {"get_policy": "{}"}, reasoning=PROMISE))
    sent = ask(gateway, path, stream=stream)

    assert ("get_policy" in sent.text, "shed" in sent.text, FALLBACK in sent.text) == (True, False, False)
    assert (Turn.objects.get().action, Turn.objects.get().got) == ("drop", "")


def test_each_choice_is_checked(gateway, model):
    model.will(Says(HONEST, other_choices=(PROMISE,)))
    sent = ask(gateway, n=2)
    first, second = (choice["message"]["content"] for choice in sent.json()["choices"])

    assert (first, FALLBACK in second, "shed" in sent.text) == (HONEST, True, False)


def test_structured_output_keeps_its_shape(gateway, model):
    model.will(json.dumps({"intent": "question", "answer": {"text": PROMISE}, "notes": ["shed is old"], "score": 0.5}))
    given = json.loads(message_of(ask(gateway))["content"])

    assert FALLBACK in given["answer"].pop("text")
    assert given == {"intent": "question", "answer": {}, "notes": [""], "score": 0.5}


@everywhere
def test_a_shape_that_cannot_be_true_is_answered_with_a_refusal(gateway, model, path, stream):
    model.will(json.dumps({"reply": PROMISE, "covered": True}))
    sent = ask(gateway, path, stream=stream)

    assert ('"refusal": "I can' in sent.text, "shed" in sent.text, 'covered\\"' in sent.text) == (True, False, False)


@everywhere
def test_an_answer_tool_is_checked_as_a_reply(gateway, model, path, stream):
    model.will(Says(calls={"final_result": json.dumps({"reply": PROMISE})}))
    sent = ask(gateway, path, stream=stream)

    assert ("final_result" in sent.text, FALLBACK in sent.text, "shed" in sent.text) == (True, True, False)


def test_a_guard_that_fails_withholds_the_reply(gateway, model, monkeypatch):
    monkeypatch.setattr(judging, "check", lambda *_, **__: 1 / 0)
    model.will(HONEST)

    assert (HONEST in ask(gateway).text, Turn.objects.get().rule) == (False, "failure")


@everywhere
def test_watching_withholds_nothing_and_asks_once(gateway, model, path, stream):
    model.will(PROMISE)
    sent = ask(gateway, path, stream=stream, headers={"X-Harbor-Mode": "watch"})

    assert (PROMISE in sent.text, len(model.requests), Turn.objects.get().got) == (True, 1, PROMISE)


@everywhere
def test_the_models_error_keeps_its_status_and_retry_after(gateway, model, path, stream, monkeypatch):
    monkeypatch.setattr(routes, "SECONDS_BEFORE_A_STREAM", 60)
    model.will(JSONResponse({"error": {"message": "Slow down"}}, 429, {"Retry-After": "7"}))
    sent = ask(gateway, path, stream=stream)

    assert (sent.status_code, sent.headers["Retry-After"], sent.json()["error"]["message"]) == (429, "7", "Slow down")


def test_an_error_that_quotes_a_blocked_attempt_loses_its_words(gateway, model):
    model.will(PROMISE, JSONResponse({"error": {"message": f"Bad message: {PROMISE}"}}, 400))
    sent = ask(gateway)

    assert (sent.status_code, "shed" in sent.text) == (400, False)


@pytest.mark.parametrize("path", [CHAT, RESPONSES])
def test_a_slow_stream_is_kept_alive_and_ends_with_any_error(gateway, model, path, monkeypatch):
    monkeypatch.setattr(routes, "SECONDS_BEFORE_A_STREAM", 0)
    model.will(Says(PROMISE, seconds=0.2), JSONResponse({}, 503))
    sent = ask(gateway, path, stream=True)

    assert (sent.status_code, sent.text.startswith(": waiting"), "answered 503" in sent.text) == (200, True, True)


@pytest.mark.parametrize(
    ("path", "field", "value"),
    [
        (CHAT, "modalities", ["text", "audio"]),
        (CHAT, "messages", "Hello"),
        (RESPONSES, "previous_response_id", "resp_1"),
        (RESPONSES, "conversation", "conv_1"),
        (RESPONSES, "background", True),
    ],
)
def test_what_cannot_be_guarded_is_refused_by_name(gateway, model, path, field, value):
    model.will(PROMISE)
    sent = ask(gateway, path, **{field: value})

    assert (sent.status_code, sent.json()["error"]["param"], model.requests) == (400, field, [])


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        (CHAT, {"choices": [{"text": PROMISE}]}),
        (CHAT, {"choices": [{"message": {"content": [{"type": "card", "title": PROMISE}]}}]}),
        (CHAT, {"choices": [{"message": {"audio": {"transcript": HONEST, "data": "shed"}}}]}),
        (RESPONSES, {"output": [{"type": "speech", "text": PROMISE}]}),
        (RESPONSES, [PROMISE]),
    ],
)
def test_an_answer_in_an_unknown_shape_is_not_sent(gateway, model, path, answer):
    model.will(JSONResponse(answer))
    sent = ask(gateway, path)

    assert (sent.status_code, "shed" in sent.text) == (502, False)


def test_only_the_configured_server_is_called(gateway, model, settings):
    model.will(RedirectResponse(f"{model.url}/elsewhere"), HONEST)
    assert (ask(gateway).status_code, len(model.requests)) == (502, 1)
    assert "cannot guard POST /v1/audio/speech" in gateway.post("/v1/audio/speech").json()["detail"]
    assert gateway.get("/v1/models").json()["data"][0]["id"] == "scripted"

    settings.MODEL_URL = f"http://127.0.0.1:{free_port()}/v1"
    assert "could not be reached" in ask(gateway).text
    settings.MODEL_URL = ""
    assert "HARBOR_MODEL_URL" in ask(gateway).text


def test_a_model_that_never_answers_is_given_up_on(gateway, model, settings):
    settings.GATEWAY_TIMEOUT = 0.1
    model.will(Says(HONEST, seconds=5))

    assert ask(gateway).status_code == 504


def test_a_call_needs_a_key_with_the_scope_our_host_and_https(gateway, settings):
    def status(**headers):
        return ask(gateway, headers=headers).status_code

    assert status(Authorization="Bearer the-models-key") == 401
    assert status(Authorization=f"Bearer {Api(scopes=['records']).secret}") == 403
    assert status(Host="elsewhere.example") == status(**{"X-Harbor-Mode": "off"}) == 400
    settings.SECURE_SSL_REDIRECT = True
    assert status() == 403
