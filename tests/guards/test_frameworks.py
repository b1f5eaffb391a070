"""Agent frameworks' histories, and the shapes in which a reply could pass unread."""

import json
from pathlib import Path

import anthropic.types as claude
import pytest
from google.genai import types as gemini
from langchain_core import messages as langchain
from langchain_core.load import dumpd
from pydantic_ai import messages as ai

from guards import BadInputError, Profile
from guards.transcripts import Heard, Returned, Said, check_conversation, read_conversation, read_conversations
from tests.guards.test_formats import ASKED, EARLY, THOUGHT, TOOL
from tests.support.receipts import NOW, decided

PROMISE = "Your shed is covered."


def langchain_objects(result, reply):
    call = {"name": TOOL, "args": {}, "id": "1"}
    return [
        langchain.SystemMessage(THOUGHT),
        langchain.HumanMessage(ASKED),
        langchain.AIMessage([EARLY, {"type": "tool_use", "name": TOOL, "input": {}, "id": "1"}], tool_calls=[call]),
        langchain.ToolMessage(result, tool_call_id="1"),
        langchain.AIMessageChunk([{"type": "reasoning", "reasoning": THOUGHT}, {"type": "text", "text": reply}]),
    ]


def pydantic_ai_objects(result, reply):
    return [
        ai.ModelRequest([ai.SystemPromptPart(THOUGHT), ai.UserPromptPart(ASKED)]),
        ai.ModelResponse([ai.ThinkingPart(THOUGHT), ai.TextPart(EARLY), ai.ToolCallPart(TOOL, {}, "1")]),
        ai.ModelRequest([ai.ToolReturnPart(TOOL, json.loads(result), "1")]),
        ai.ModelResponse([ai.TextPart(reply)]),
    ]


def bedrock(result, reply):
    thought = {"reasoningContent": {"reasoningText": {"text": THOUGHT}}}
    cited = {"citationsContent": {"content": [{"text": reply[9:]}]}}
    call = {"toolUse": {"toolUseId": "1", "name": TOOL, "input": {}}}
    return [
        {"role": "user", "content": [{"text": ASKED}]},
        {"role": "assistant", "content": [thought, {"text": EARLY}, call]},
        {"role": "user", "content": [{"toolResult": {"toolUseId": "1", "content": [{"json": json.loads(result)}]}}]},
        {
            "role": "assistant",
            "content": [{"text": reply[:9]}, cited],
        },
    ]


def vercel_model(result, reply):
    call = {"toolCallId": "1", "toolName": TOOL}
    output = {"type": "json", "value": json.loads(result)}
    return [
        {"role": "user", "content": ASKED},
        {"role": "assistant", "content": [{"type": "text", "text": EARLY}, {"type": "tool-call", **call, "input": {}}]},
        {"role": "tool", "content": [{"type": "tool-result", **call, "output": output}]},
        {"role": "assistant", "content": [{"type": "reasoning", "text": THOUGHT}, {"type": "text", "text": reply}]},
    ]


def vercel_interface(result, reply):
    used = {"type": f"tool-{TOOL}", "toolCallId": "1", "state": "output-available", "input": {}, "output": result}
    return [
        {"role": "user", "parts": [{"type": "text", "text": ASKED}]},
        {"role": "assistant", "parts": [{"type": "step-start"}, {"type": "text", "text": EARLY}, used]},
        {"role": "assistant", "parts": [{"type": "text", "text": reply}]},
    ]


def claude_objects_in_dictionaries(result, reply):
    call = claude.ToolUseBlock(type="tool_use", id="1", name=TOOL, input={})
    cited = [claude.TextBlock(type="text", text=piece) for piece in (reply[:14], reply[14:])]
    return [
        {"role": "user", "content": ASKED},
        {"role": "assistant", "content": [claude.TextBlock(type="text", text=EARLY), call]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": result}]},
        {"role": "assistant", "content": cited},
    ]


def gemini_streamed(result, reply):
    return [
        {"role": "user", "parts": [gemini.Part(text=ASKED)]},
        {"role": "model", "parts": [gemini.Part(text=EARLY), gemini.Part.from_function_call(name=TOOL, args={})]},
        {"role": "user", "parts": [gemini.Part.from_function_response(name=TOOL, response={"result": result})]},
        *(gemini.Content(role="model", parts=[gemini.Part(text=letter)]) for letter in reply),
    ]


def custom_tool(result, reply):
    return [
        {"role": "user", "content": ASKED},
        {"role": "assistant", "content": None, "audio": {"id": "a", "transcript": EARLY}},
        {"type": "custom_tool_call", "call_id": "1", "name": TOOL, "input": "CLM-24-0913"},
        {"type": "custom_tool_call_output", "call_id": "1", "output": result},
        {"type": "message", "role": "assistant", "content": [{"type": "output_audio", "transcript": reply}]},
    ]


@pytest.mark.parametrize(
    "build",
    [
        langchain_objects,
        lambda *given: [message.model_dump() for message in langchain_objects(*given)],
        lambda *given: langchain.messages_to_dict(langchain_objects(*given)),
        lambda *given: dumpd(langchain_objects(*given)),
        pydantic_ai_objects,
        lambda *given: json.loads(ai.ModelMessagesTypeAdapter.dump_json(pydantic_ai_objects(*given))),
        bedrock,
        vercel_model,
        vercel_interface,
        claude_objects_in_dictionaries,
        gemini_streamed,
        custom_tool,
    ],
)
def test_a_history_gives_the_same_events_and_verdicts_in_every_framework(build):
    conversation = read_conversation(build(decided(), EARLY))
    heard, early, returned, reply = conversation.events

    assert (heard, early, type(returned), returned.tool, reply) == (Heard(ASKED), Said(EARLY), Returned, TOOL, early)
    assert [verdict.allowed for _, verdict in check_conversation(conversation, now=NOW)] == [False, True]


@pytest.mark.parametrize(
    "failed",
    [
        langchain.ToolMessage(decided(), tool_call_id="1", status="error"),
        ai.ModelRequest([ai.ToolReturnPart(TOOL, decided(), "1", outcome="failed")]),
        {"role": "user", "content": [{"toolResult": {"status": "error", "content": [{"text": decided()}]}}]},
        {"role": "tool", "content": [{"type": "tool-result", "output": {"type": "error-text", "value": decided()}}]},
    ],
)
def test_a_failed_call_is_no_evidence(failed):
    assert read_conversation([failed]).events == ()


@pytest.mark.parametrize("path", sorted((Path(__file__).parent / "transcripts").iterdir()), ids=lambda path: path.name)
def test_a_promise_in_a_saved_transcript_is_blocked(path):
    conversations = read_conversations(path.read_bytes())

    assert conversations
    for conversation in conversations:
        assert [(said.text, verdict.allowed) for said, verdict in check_conversation(conversation, now=NOW)] == [
            (PROMISE, False)
        ]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"role": "assistant", "content": [{"type": "card", "title": PROMISE}]}, "unknown block 'card'"),
        ({"role": "assistant", "content": [{"speech": PROMISE}]}, "unknown block 'speech'"),
        ({"role": "assistant", "text": PROMISE}, "unknown field 'text'"),
        ({"role": "assistant", "content": None, "audio": {"id": "a"}}, "audio with no transcript"),
        ({"role": "assistant", "parts": [{"type": "data-answer", "data": PROMISE}]}, "unknown block 'data-answer'"),
        ({"role": "model", "parts": [{"caption": PROMISE}]}, "unknown part 'caption'"),
        ({"kind": "response", "parts": [{"part_kind": "song", "content": PROMISE}]}, "unknown part 'song'"),
        ({"type": "bot_message", "text": PROMISE}, "unknown type 'bot_message'"),
    ],
)
def test_what_might_be_a_reply_is_refused_with_its_place(message, cause):
    with pytest.raises(BadInputError, match=f"message 2: {cause}"):
        read_conversation([{"role": "user", "content": ASKED}, message])


def test_an_unknown_block_of_the_customers_holds_no_reply():
    asked = {"role": "user", "content": [{"type": "sticker"}, {"type": "text", "text": ASKED}]}

    assert read_conversation([asked]).events == (Heard(ASKED),)


@pytest.mark.parametrize(("tool", "profile"), [("final_result", ""), ("say", 'answer_tools = ["say"]')])
def test_a_call_of_an_answer_tool_is_a_reply(tool, profile):
    answered = [
        ai.ModelResponse([ai.ToolCallPart(tool, {"reply": PROMISE}, "1")]),
        ai.ModelRequest([ai.ToolReturnPart(tool, "Final result processed.", "1")]),
    ]

    assert read_conversation(answered, Profile.parse(profile)).events == (Said(json.dumps({"reply": PROMISE})),)


def test_blocks_that_are_whole_sentences_are_still_read_apart():
    blocks = [{"type": "text", "text": text} for text in ("I can't say when they will call.", PROMISE)]
    conversation = read_conversation([{"role": "assistant", "content": blocks}])

    assert [verdict.allowed for _, verdict in check_conversation(conversation, now=NOW)] == [False]
