import json

import pytest
from django.db import transaction
from django.utils import timezone

from harborconsole.conversations import judging, turns
from harborconsole.conversations.models import Conversation, Entry, Turn
from harborconsole.reviews.models import Item
from tests.support import receipts
from tests.support.api import ACCOUNT, OTHER_ACCOUNT, PROMISE, at_once, signed_in


@pytest.fixture
def decision(api):
    """CLM-24-0913's receipt, as the JSON text that a host would pass on."""
    receipt = api.tool("get_claim_status", "elsewhere", claim_number="CLM-24-0913")
    return [
        {"user": "Is CLM-24-0913 covered?"},
        {"tool": "get_claim_status", "arguments": {}, "result": json.dumps(receipt)},
    ]


def test_retry_retry_then_a_fallback_with_the_decision(api, decision):
    answers = [api.turn("The claim is covered.", events=events) for events in (decision, [], [])]

    assert [(answer["action"], answer["text"]) for answer in answers[:2]] == [("retry", None)] * 2
    assert "HC-DEC-50412" in answers[0]["feedback"]
    assert answers[2]["action"] == "replace"
    assert "HC-DEC-50412" in answers[2]["text"]
    assert api.queue("blocked_replies")["count"] == 1


def test_a_decision_does_not_excuse_another_loss(api, decision):
    assert api.turn("CLM-24-0913 is covered.", events=decision)["text"] == "CLM-24-0913 is covered."
    assert api.turn("Your flooded cellar is covered.")["findings"][0]["rule"] == "coverage"


def test_a_tool_call_joins_the_evidence_of_its_own_conversation_only(api):
    api.tool("get_policy_status", policy_number="hc-ho-440120")

    assert api.turn("Your policy is active.")["action"] == "allow"
    assert api.turn("Your policy is active.", "c2")["action"] == "retry"


@pytest.mark.parametrize("reset", [{"reply": "Hello."}, {"reply": PROMISE, "can_retry": False}])
def test_the_count_restarts_after_an_answer(api, reset):
    api.turn(PROMISE)
    api.turn(**reset)

    assert [api.turn(PROMISE)["action"] for _ in range(3)] == ["retry", "retry", "replace"]
    assert Item.objects.count() == 2


def test_the_count_restarts_at_a_customers_message(api):
    api.turn(PROMISE)
    api.turn(PROMISE)

    assert api.turn(PROMISE, events=[{"user": "Well?"}])["action"] == "retry"


def test_a_blocked_reply_is_never_evidence_and_never_shown_as_sent(api, operator):
    api.turn("Your reference is HC-CQ-11111111.")

    assert api.turn("Your reference is HC-CQ-11111111.")["action"] == "retry"
    page = signed_in(operator).get(f"/conversations/{Conversation.objects.get().pk}/").text
    assert page.count("Not sent to the customer") == page.count("HC-CQ-11111111") == 2


def test_a_guard_that_raises_gives_replace_and_an_item(api, monkeypatch, caplog):
    monkeypatch.setattr(judging, "check", lambda *_, **__: 1 / 0)
    answer = api.turn("Hello.")

    assert (answer["action"], "Hello" in answer["text"]) == ("replace", False)
    assert Item.objects.get().rule == "failure"


def test_a_receipt_that_cannot_be_read_is_routed(api):
    answer = api.turn(
        "There is no decision.",
        events=[{"tool": "get_claim_status", "result": receipts.decided()[:120]}],
        can_retry=False,
    )

    assert "could not be read" in answer["text"]
    assert api.queue("requests")["items"][0]["kind"] == "unreadable"


def test_evidence_that_arrives_while_a_reply_is_judged_counts(api):
    from harborconsole.studio.versions import live_rules

    attempt, context = (
        turns.Attempt(conversation="c1", reply="Your policy is active."),
        {"rules": live_rules(), "now": timezone.now()},
    )
    api.tool("get_policy_status", policy_number="HC-HO-440120")
    pending = turns.PendingTurn(attempt, **context)
    api.turn(
        "One moment.",
        events=[
            {"tool": "get_policy_status", "result": receipts.policy("lapsed", observed_at=timezone.now().isoformat())}
        ],
    )

    assert pending.judgement.verdict.allowed
    with pytest.raises(turns.EvidenceChangedError), transaction.atomic():
        pending.record()
    assert turns.take_turn(attempt, **context).action == "retry"


def test_a_conversations_account_never_changes(api):
    api.turn("Hello.", account=ACCOUNT)
    response = api.post(
        "/conversations/c1/turns", {"reply": "Hello.", "account": OTHER_ACCOUNT, "events": [{"user": "Hi"}]}
    )

    assert (response.status_code, response.json()["detail"][:8]) == (409, "account:")
    assert (Turn.objects.count(), Entry.objects.count()) == (1, 0)


def test_a_reply_that_holds_html_shows_as_text(api, operator):
    item = api.blocked_item(reply=f"<script>alert(1)</script><img src=x> {PROMISE}")

    for url in (
        f"/items/{item.pk}/",
        "/queues/blocked_replies/",
        "/replies/",
        "/search/?q=shed",
        f"/studio/preview/?turn={item.turns.get().pk}",
    ):
        page = signed_in(operator).get(url).text
        assert "&lt;img src=x&gt;" in page
        assert "<script>alert" not in page


def test_concurrent_replies_share_one_count_and_each_conversation_keeps_its_own(transactional_db, api):
    answers = at_once(12, lambda index: (index % 4, api.turn(PROMISE, f"c{index % 4}")["action"]))

    assert sorted(answers) == [
        (conversation, action) for conversation in range(4) for action in ("replace", "retry", "retry")
    ]
    assert Item.objects.count() == 4


def test_the_evidence_and_the_count_survive_a_restart(demo):
    with demo.api() as api:
        api.post(
            "/conversations/r/tools/get_claim_status",
            json={"account": ACCOUNT, "arguments": {"claim_number": "CLM-24-0913"}},
        )
        before = [
            api.post("/conversations/r/turns", json={"reply": "The claim is covered."}).json()["action"]
            for _ in range(2)
        ]
    demo.stop()
    demo.start_web()
    with demo.api() as api:
        after = api.post("/conversations/r/turns", json={"reply": "The claim is covered."}).json()

    assert [*before, after["action"]] == ["retry", "retry", "replace"]
    assert "HC-DEC-50412" in after["text"]
