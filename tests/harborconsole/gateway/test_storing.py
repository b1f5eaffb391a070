"""Each step of a history is stored once, and a match lends nothing."""

from datetime import timedelta

from django.utils import timezone

from harborconsole.conversations import transcript
from harborconsole.conversations.models import Conversation, Turn
from harborconsole.gateway.models import Thread
from harborconsole.studio.models import Version
from tests.harborconsole.gateway.test_guarding import ask, message_of
from tests.support.api import ACCOUNT, OTHER_ACCOUNT, Api
from tests.support.model import Says
from tests.support.receipts import decided

COVERED, NAMED = "CLM-24-0913 is covered.", {"X-Harbor-Conversation": "c1"}


def stored():
    return [
        [row.got if isinstance(row, Turn) else str(row) for row in transcript.transcript_of(conversation)]
        for conversation in Conversation.objects.order_by("pk")
    ]


def say(gateway, model, history, text, answer, headers=None):
    model.will(answer)
    history = [*history, text if isinstance(text, dict) else {"role": "user", "content": text}]
    return [*history, message_of(ask(gateway, history=history, headers=headers))]


def look_up(gateway, model, headers=None, result=None):
    history = say(gateway, model, [], "Is CLM-24-0913 covered?", Says(calls={"get_claim_status": "{}"}), headers)
    returned = {"role": "tool", "tool_call_id": history[-1]["tool_calls"][0]["id"]}
    returned["content"] = result or decided(observed_at=timezone.now().isoformat())
    return say(gateway, model, history, returned, COVERED, headers)


def test_a_history_that_grows_is_one_conversation_with_each_step_once(gateway, model):
    history = say(gateway, model, look_up(gateway, model), "Thanks", "You're welcome.")
    say(gateway, model, history, "Thanks", "Goodbye.")

    assert stored() == [
        ["Is CLM-24-0913 covered?", "get_claim_status", COVERED, "Thanks", "You're welcome.", "Thanks", "Goodbye."]
    ]


def test_two_customers_who_began_alike_are_never_merged(gateway, model):
    first, second = (say(gateway, model, [], "Hi", "Hello.") for _ in range(2))
    first = say(gateway, model, first, "I'm Ada", "Thank you.")
    say(gateway, model, second, "I'm Bo", "Thank you.")
    say(gateway, model, first, "Bye", "Goodbye.")

    assert stored()[2:] == [
        ["Hi", "Hello.", "I'm Ada", "Thank you.", "Bye", "Goodbye."],
        ["Hi", "Hello.", "I'm Bo", "Thank you."],
    ]


def test_a_match_lends_no_account_and_holds_only_for_one_key(gateway, model):
    history = say(gateway, model, [], "Hi", "Hello.", {"X-Harbor-Account": ACCOUNT})
    say(gateway, model, history, "More", "Thank you.")
    say(
        gateway,
        model,
        history,
        "More",
        "Thank you.",
        {"X-Harbor-Account": ACCOUNT, "Authorization": f"Bearer {Api().secret}"},
    )

    assert list(Conversation.objects.order_by("pk").values_list("account", flat=True)) == [ACCOUNT, "", ACCOUNT]


def test_a_stored_result_is_no_evidence_once_the_history_has_lost_it(gateway, model):
    trimmed = look_up(gateway, model, NAMED)[-1:]
    given = say(gateway, model, trimmed, "Sure?", COVERED, NAMED)[-1]["content"]

    assert stored() == [["Is CLM-24-0913 covered?", "get_claim_status", COVERED, "Sure?", "", "", given]]
    assert given != COVERED


def test_a_named_conversation_keeps_its_account(gateway, model):
    say(gateway, model, [], "Hi", "Hello.", NAMED | {"X-Harbor-Account": ACCOUNT})
    model.will("Hello.")

    assert ask(gateway, headers=NAMED | {"X-Harbor-Account": OTHER_ACCOUNT}).status_code == 409
    assert model.requests == []


def test_a_result_with_no_time_grows_old_in_a_named_conversation(gateway, model):
    mapped = 'tools = [{name = "get_policy", record = "policy", fields = {number = "no", state = "is"}}]'
    Version.objects.update(profile=mapped)
    history = say(gateway, model, [], "Is my policy active?", Says(calls={"get_policy": "{}"}), NAMED)
    result = {
        "role": "tool",
        "tool_call_id": history[-1]["tool_calls"][0]["id"],
        "content": '{"no": "P-1", "is": "active"}',
    }
    history = say(gateway, model, history, result, "Your policy is active.", NAMED)
    long_ago = (timezone.now() - timedelta(days=3)).isoformat()
    Thread.objects.update(arrivals=dict.fromkeys(Thread.objects.get().arrivals, long_ago))
    say(gateway, model, history, "And now?", "Your policy is active.", NAMED)

    assert [turn.rule for turn in Turn.objects.order_by("pk")[:2]] == ["", "stale"]


def test_an_unknown_block_in_the_history_stops_nothing(gateway, model):
    history = [{"role": "assistant", "content": [{"type": "hologram"}]}, {"role": "narrator"}, *look_up(gateway, model)]

    assert say(gateway, model, history, "Sure?", COVERED)[-1]["content"] == COVERED
