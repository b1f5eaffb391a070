import json
import re
import time

import pytest
from openai.types.chat import ChatCompletion

from harborconsole.conversations.models import Entry, Tally, Turn
from harborconsole.conversations.tools import TOOLS
from harborconsole.records.models import Claim
from harborconsole.reviews.models import Item
from tests.support.api import ACCOUNT, PROMISE, signed_in
from tests.support.servers import http_server


@pytest.fixture
def move(desk, designer):
    client = signed_in(designer)
    url = client.post("/studio/chat/", {"account": ACCOUNT})["Location"]
    return lambda name, tool="", **fields: client.post(f"{url}?tool={tool}", {"move": name, **fields}, follow=True)


def completion(content=None, **calls):
    tool_calls = [
        {"id": name, "type": "function", "function": {"name": name, "arguments": arguments}}
        for name, arguments in calls.items()
    ]
    choice = {
        "index": 0,
        "finish_reason": "stop",
        "message": {"role": "assistant", "content": content, "tool_calls": tool_calls or None},
    }
    return 200, ChatCompletion(id="1", created=0, model="m", object="chat.completion", choices=[choice]).model_dump()


@pytest.fixture
def model(settings):
    answers = []
    with http_server(lambda _: answer() if callable(answer := answers.pop(0)) else answer) as server:
        settings.MODEL_URL, server.answers = f"{server.url}/v1", answers
        yield server


def test_the_sandbox_is_kept_out_of_queues_figures_records_and_the_claims_system(move, operator, settings):
    claims = Claim.objects.filter(sandbox=False).count()
    with http_server(lambda _: None) as claims_system:
        settings.CLAIMS_URL = claims_system.url
        move("call", "get_claim_status", claim_number="CLM-24-0952")
        move("reply", reply=PROMISE)
        loss = {
            "policy_number": "HC-HO-440120",
            "loss_type": "theft",
            "loss_date": "2026-01-05",
            "loss_summary": "Bike",
        }
        read_back = move("call", "start_claim_draft", **loss).context["read_back"]
        move("confirm", draft_tag=str(read_back), confirmed="true")
        page = move("call", "submit_claim_report", draft_id=read_back.draft.number).text

    assert "stale claim status" in page
    assert "submit claim report: succeeded" in page
    assert (Item.objects.count(), Tally.objects.count(), claims_system.requests) == (0, 0, [])
    assert Claim.objects.filter(sandbox=False).count() == claims
    for url in ("/replies/", "/conversations/", "/drafts/", "/search/?q=shed"):
        assert not any(words in signed_in(operator).get(url).text for words in (PROMISE, "SANDBOX", "Bike"))


def test_a_live_model_uses_the_tools_and_each_blocked_attempt_is_shown(move, model):
    model.answers += [
        completion(get_claim_status='{"claim_number": "CLM-24-0913"}'),
        completion("The claim is covered."),
        completion("CLM-24-0913 is covered."),
    ]
    page = move("say", text="Is CLM-24-0913 covered?", live="on").text
    last = json.loads(model.requests[-1].body)

    assert list(Turn.objects.order_by("pk").values_list("action", flat=True)) == ["retry", "allow"]
    assert "Not sent to the customer" in page
    assert [tool["function"]["name"] for tool in last["tools"]] == list(TOOLS)
    assert "was not sent" in last["messages"][-1]["content"]


def test_a_malformed_tool_call_is_answered_with_its_fault(move, model):
    model.answers += [
        completion(get_claim_status='{"claim_n', get_policy_status="{}", pay_claim="{}"),
        completion("Which claim?"),
    ]
    move("say", text="Hi", live="on")
    faults = [message["content"] for message in json.loads(model.requests[-1].body)["messages"][-3:]]

    assert [
        cause in fault for cause, fault in zip(["not valid JSON", "policy_number", "no tool"], faults, strict=True)
    ] == [True] * 3
    assert Turn.objects.get().text == "Which claim?"


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([lambda: time.sleep(0.6)], "did not answer within"),
        ([(500, {})], "server failed"),
        ([(200, {"choices": []})], "did not answer with a chat completion"),
        ([completion("")], "was empty"),
        ([completion(get_claim_status="{}")] * 10, "no reply in 10 requests"),
    ],
)
def test_a_model_that_fails_is_reported_and_nothing_is_sent(move, model, settings, answers, cause):
    settings.MODEL_TIMEOUT = 0.2 if callable(answers[0]) else 20
    model.answers += answers

    assert cause in move("say", text="Hi", live="on").text
    assert not Turn.objects.exists()


@pytest.mark.parametrize(("name", "fields"), [("say", {"text": "Hi"}), ("ask_model", {})])
def test_trying_a_failed_model_again_stores_the_customers_message_once(move, model, name, fields):
    model.answers += [(500, {}), (500, {}), completion("Hello."), completion("Hello again.")]
    assert "Let the model answer" in move("say", text="Hi", live="on").text
    assert "server failed" in move(name, live="on", **fields).text
    move(name, live="on", **fields)
    assert (Entry.objects.get().text, Turn.objects.get().text) == ("Hi", "Hello.")

    move("say", text="Hi", live="on")
    assert Entry.objects.count() == 2


def test_earlier_calls_reach_the_model_with_ids_of_nine_letters_or_digits(move, model):
    for number in ("CLM-24-0913", "CLM-24-0952"):
        move("call", "get_claim_status", claim_number=number)
    model.answers.append(completion("Hello."))
    move("say", text="Hi", live="on")
    messages = json.loads(model.requests[0].body)["messages"]
    ids = [call["id"] for message in messages for call in message.get("tool_calls", ())]

    assert ids == [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    assert len({one for one in ids if re.fullmatch("[a-zA-Z0-9]{9}", one)}) == 2


@pytest.mark.parametrize(("change", "version"), [({}, 1), ({"loss_summary": "A red bike"}, 2)])
def test_a_read_back_that_was_declined_is_offered_again_at_its_present_version(move, change, version):
    loss = {"policy_number": "HC-HO-440120", "loss_type": "theft", "loss_date": "2026-01-05", "loss_summary": "Bike"}
    first = move("call", "start_claim_draft", **loss).context["read_back"]
    assert move("confirm", draft_tag=str(first)).context["read_back"] is None

    if change:
        move("call", "update_claim_draft", draft_id=first.draft.number, **change)
    again = move("call", "submit_claim_report", draft_id=first.draft.number).context["read_back"]
    assert again.number == version
    move("confirm", draft_tag=str(again), confirmed="true")
    filed = move("call", "submit_claim_report", draft_id=first.draft.number)

    assert "submit claim report: succeeded" in filed.text
    assert filed.context["read_back"] is None


def test_picking_a_tool_keeps_the_typed_reply_and_does_not_send_it(move):
    seen = move("reply", reply="Half a thought", pick="get_policy_status")

    assert 'value="Half a thought"' in seen.text
    assert (seen.context["tool"], Turn.objects.count()) == ("get_policy_status", 0)
