import asyncio
import json
import time

import anthropic.types as claude
import pytest
from google.genai import types as gemini
from langchain_core.messages import AIMessage, AIMessageChunk
from openai.types import chat
from pydantic_ai.messages import ModelResponse, TextPart

from guards.assistants import Client, guarded, guarded_async
from guards.assistants.rasa import RasaGuard
from guards.contracts import LAST_RESORT
from guards.transcripts import Heard, Said, read_messages
from guards.transcripts.events import plain
from tests.guards.test_formats import gemini_contents, openai_chat
from tests.guards.test_frameworks import bedrock, pydantic_ai_objects, vercel_interface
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
    assert guarded(lambda _: GOOD, clock=lambda: NOW.replace(tzinfo=None))(history()) == LAST_RESORT


@pytest.mark.parametrize(
    "strange", [{"role": "nobody"}, {"role": "assistant", "content": [{"type": "hologram"}]}, {"content": 7}, object()]
)
def test_what_a_live_history_holds_that_is_unknown_stops_nothing(strange):
    assert guarded(lambda _: GOOD, clock=lambda: NOW)([strange, *history(), strange]) == GOOD


def chat_chunks(text):
    def chunk(choices):
        return chat.ChatCompletionChunk(id="c", created=1, model="m", object="chat.completion.chunk", choices=choices)

    deltas = [{"role": "assistant"}, *({"content": letter} for letter in text), {}]
    return iter([*(chunk([{"index": 0, "delta": delta}]) for delta in deltas), chunk([])])


def claude_events(text):
    deltas = (claude.TextDelta(type="text_delta", text=letter) for letter in text)
    events = [claude.RawContentBlockDeltaEvent(type="content_block_delta", index=0, delta=one) for one in deltas]
    return [*events, claude.RawMessageStopEvent(type="message_stop")]


def gemini_chunks(text):
    contents = (gemini.Content(role="model", parts=[gemini.Part(text=letter)]) for letter in text)
    return (gemini.GenerateContentResponse(candidates=[gemini.Candidate(content=one)]) for one in contents)


@pytest.mark.parametrize(
    "returned",
    [
        chat_chunks,
        claude_events,
        gemini_chunks,
        lambda text: (AIMessageChunk(letter) for letter in text),
        lambda text: [None, text, None],
        lambda text: [{"type": "response.output_text.delta", "delta": text}, {"type": "response.completed"}],
        lambda text: {"role": "assistant", "content": text},
        lambda text: chat.ChatCompletionMessage(role="assistant", content=text),
        lambda text: ModelResponse([TextPart(text)]),
        AIMessage,
    ],
)
def test_a_reply_may_be_whatever_the_sdk_gave(returned):
    attempts = iter([BAD, GOOD])

    assert guarded(lambda _: returned(next(attempts)), clock=lambda: NOW)(history()) == GOOD


def test_a_dictionary_is_structured_output():
    attempts = iter([BAD, GOOD])

    assert json.loads(guarded(lambda _: {"reply": next(attempts)}, clock=lambda: NOW)(history())) == {"reply": GOOD}


@pytest.mark.parametrize("nothing", [None, "", " \n", [], [None]])
def test_an_empty_reply_is_asked_for_again_and_then_replaced(nothing):
    asked = []

    assert "HC-DEC-50412" in guarded(lambda messages: asked.append(1) or nothing, clock=lambda: NOW)(history())
    assert len(asked) == 3


def test_a_blocked_reply_that_was_appended_leaves_the_history():
    messages, attempts, seen = history()[:2], iter([BAD, GOOD]), []

    def ask(messages):
        seen.append(read_messages(messages).count(Said(BAD)))
        messages += [*history()[len(messages) :], {"role": "assistant", "content": (reply := next(attempts))}]
        return reply

    assert guarded(ask, clock=lambda: NOW)(messages) == GOOD
    assert (messages, seen) == ([*history(), {"role": "assistant", "content": GOOD}], [0, 1])


def test_a_blocked_reply_that_was_appended_beside_a_call_leaves_the_call():
    call, result = history()[2:]
    messages = history()[:2]

    guarded(lambda given: given.extend([call | {"content": BAD}, result]) or BAD, retries=0)(messages)

    assert (BAD in json.dumps(messages), messages[2]["tool_calls"], messages[3]) == (False, call["tool_calls"], result)


@pytest.mark.parametrize("build", [bedrock, pydantic_ai_objects, vercel_interface])
def test_feedback_comes_in_the_format_of_the_history(build):
    given, asked = build(decided(), GOOD), []
    guarded(lambda messages: asked.append(list(messages)) or BAD, retries=1, clock=lambda: NOW)(given[:-1])

    assert plain(asked[-1][-2]).keys() == plain(given[-1]).keys()
    assert [type(one) for one in read_messages(asked[-1][-2:])] == [Said, Heard]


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
