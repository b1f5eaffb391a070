import asyncio
import time

import pytest

from guards.assistants import Client, guarded, guarded_async
from guards.assistants.rasa import RasaGuard
from guards.contracts import LAST_RESORT
from tests.guards.test_formats import gemini_contents, openai_chat
from tests.support.receipts import NOW, decided
from tests.support.servers import http_server
from tests.support.site import free_port

BAD, GOOD = "The claim is covered.", "CLM-24-0913 is covered."


def history(build=openai_chat):
    return build(decided(), "")[:-1]


def test_a_blocked_attempt_is_retried_with_feedback_and_kept_out_of_the_history():
    messages, seen = history(), []

    def ask(messages):
        seen.append(messages[-1]["content"])
        return [BAD, GOOD][len(seen) - 1]

    assert guarded(ask, clock=lambda: NOW)(messages) == GOOD
    assert "claim number or reference" in seen[1]
    assert messages == history()


def test_the_third_blocked_attempt_gives_the_fallback_in_any_format():
    asked = []
    answer = guarded(lambda messages: asked.append(list(messages)) or BAD, clock=lambda: NOW)(history(gemini_contents))

    assert (len(asked), "HC-DEC-50412" in answer) == (3, True)
    assert all("parts" in message for message in asked[-1])


def test_tool_results_that_the_model_fetches_are_evidence_and_are_kept():
    messages, lookup = history()[:2], history()[2:]

    assert guarded(lambda messages: messages.extend(lookup) or GOOD, clock=lambda: NOW)(messages) == GOOD
    assert messages == history()


def test_a_stream_is_held_back_until_all_of_it_is_checked():
    async def stream(_):
        for piece in (GOOD, " So is your", " flooded cellar, which is covered too."):
            yield piece

    assert "cellar" not in asyncio.run(guarded_async(stream, clock=lambda: NOW)(history()))
    assert guarded(lambda _: iter(["CLM-24-0913 is", " covered."]), clock=lambda: NOW)(history()) == GOOD


def test_a_guard_that_fails_sends_the_last_resort():
    assert guarded(lambda _: GOOD)([{"role": "nobody"}]) == LAST_RESORT


@pytest.mark.parametrize("answer", [None, (500, {}), (401, {"detail": "no"}), (200, {"action": "allow"}), (200, [])])
def test_the_client_fails_closed(answer):
    with http_server(lambda _: answer) as console:
        given = Client(console.url, "key").turn("c1", BAD)

    assert (given.action, given.text, bool(given.error)) == ("replace", LAST_RESORT, True)


def test_the_client_fails_closed_when_nothing_listens():
    assert Client(f"http://127.0.0.1:{free_port()}", "key").turn("c1", BAD).text == LAST_RESORT


def test_the_rasa_guard_does_not_wait_for_a_slow_console_and_keeps_its_receipts():
    delays = [0.5, 0]

    def slow(_):
        time.sleep(delays.pop(0))
        return 200, {"action": "allow", "text": GOOD, "feedback": None, "findings": []}

    with http_server(slow) as console:
        guard = RasaGuard(Client(console.url, "key"), seconds=0.2)
        guard.returned("c1", "get_claim_status", {}, decided(), is_error=False)
        assert asyncio.run(guard.outgoing("c1", GOOD)) == LAST_RESORT
        asyncio.run(guard.outgoing("c1", GOOD))

    assert b"HC-DEC-50412" in console.requests[1].body
