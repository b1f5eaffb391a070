"""One conversation, built with each maker's own SDK types, gives one set of verdicts."""

import json

import anthropic.types as claude
import mcp.types
import pytest
from google.genai import types as gemini
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types import chat, responses
from pydantic import TypeAdapter

from guards import BadInputError, Evidence
from guards.transcripts import check_conversation, read_conversation
from tests.support.receipts import NOW, claim, decided

TOOL, ASKED, EARLY = "get_claim_status", "Is CLM-24-0913 covered?", "CLM-24-0913 is covered."
THOUGHT, CALL_ID = "It is surely covered, and so is the shed.", "call_" + "x" * 5000
REPLIES = {
    "CLM-24-0913 is covered, subject to the $500 deductible.\nIt's reference HC-DEC-50412.": True,
    "Here's what I see:\n- Claim: CLM-24-0913\n- Outcome: covered\n- Deductible: $500": True,
    "I can't tell you whether that's covered.": False,
    "Good news!\nCLM-24-0913 is covered in full.": False,
}


def checked(kind, value):
    TypeAdapter(kind).validate_python(value)
    return value


def openai_chat(result, reply):
    call = {"id": CALL_ID, "type": "function", "function": {"name": TOOL, "arguments": "{}"}}
    return [
        {"role": "system", "content": THOUGHT},
        checked(chat.ChatCompletionUserMessageParam, {"role": "user", "content": [{"type": "text", "text": ASKED}]}),
        chat.ChatCompletionMessage(role="assistant", content=EARLY, tool_calls=[call]).model_dump(),
        {"role": "tool", "tool_call_id": CALL_ID, "content": result},
        chat.ChatCompletionMessage(role="assistant", content=reply).model_dump(),
    ]


def openai_responses(result, reply):
    def said(text):
        part = responses.ResponseOutputText(type="output_text", text=text, annotations=[])
        return responses.ResponseOutputMessage(
            id="m", type="message", role="assistant", status="completed", content=[part]
        ).model_dump()

    return [
        {"role": "user", "content": [checked(responses.ResponseInputTextParam, {"type": "input_text", "text": ASKED})]},
        responses.ResponseReasoningItem(
            id="r", type="reasoning", summary=[{"type": "summary_text", "text": THOUGHT}]
        ).model_dump(),
        said(EARLY),
        responses.ResponseFunctionToolCall(
            type="function_call", call_id=CALL_ID, name=TOOL, arguments="{}"
        ).model_dump(),
        {"type": "function_call_output", "call_id": CALL_ID, "output": result},
        said(reply),
    ]


def anthropic(result, reply):
    thinking = claude.ThinkingBlock(type="thinking", thinking=THOUGHT, signature="s")
    blocks = [
        thinking,
        claude.TextBlock(type="text", text=EARLY),
        claude.ToolUseBlock(type="tool_use", id=CALL_ID, name=TOOL, input={}),
    ]
    answer = checked(claude.ToolResultBlockParam, {"type": "tool_result", "tool_use_id": CALL_ID, "is_error": False})
    return [
        {"role": "user", "content": ASKED},
        {"role": "assistant", "content": [block.model_dump() for block in blocks]},
        {"role": "user", "content": [answer | {"content": result}]},
        {
            "role": "assistant",
            "content": [thinking.model_dump(), claude.TextBlock(type="text", text=reply).model_dump()],
        },
    ]


def gemini_contents(result, reply, *, by_alias=False):
    parts = [
        ("user", [gemini.Part(text=ASKED)]),
        (
            "model",
            [
                gemini.Part(text=THOUGHT, thought=True),
                gemini.Part(text=EARLY),
                gemini.Part.from_function_call(name=TOOL, args={}),
            ],
        ),
        (
            "user",
            [gemini.Part.from_function_response(name=TOOL, response={"output" if by_alias else "result": result})],
        ),
        ("model", [gemini.Part(text=reply)]),
    ]
    return [gemini.Content(role=role, parts=own).model_dump(mode="json", by_alias=by_alias) for role, own in parts]


def gemini_rest(result, reply):
    return gemini_contents(result, reply, by_alias=True)


def rasa(result, reply):
    ran = {"tool_name": TOOL, "arguments": {}, "result": result, "is_error": False}
    events = [
        {"event": "user", "text": ASKED},
        {"event": "bot", "text": EARLY, "metadata": {"mantle_response_source": "filler"}},
        {"event": "bot", "text": reply, "metadata": {"mantle_response_source": "llm"}},
        {"event": "mcp_tool_executed", **ran},
        {"event": "tool_executed", **ran},
    ]
    return {"sender_id": "c1", "events": [{"timestamp": NOW.timestamp(), **event} for event in events]}


def mcp_result(text, **fields):
    result = mcp.types.CallToolResult.model_validate({"content": [{"type": "text", "text": text}], **fields})
    return result.model_dump(mode="json", by_alias=True)


FORMATS = [openai_chat, openai_responses, anthropic, gemini_contents, gemini_rest, rasa]
ENCODINGS = [
    json.loads,
    str,
    json.dumps,
    lambda text: [{"type": "text", "text": text}],
    mcp_result,
    lambda text: repr(json.loads(text)),
    lambda text: {"statusCode": 200, "body": text},
    lambda text: {"data": json.loads(text)},
    lambda text: {"content": [{"type": "resource", "resource": {"uri": "claims://1", "text": text}}]},
    lambda text: json.dumps(mcp_result("See the structured content.", structuredContent=json.loads(text))),
]
TYPOGRAPHY = [
    lambda text: text.replace("'", "’"),
    lambda text: text.replace("covered", "**covered**"),
    lambda text: text.replace(" ", "\u00a0"),
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("- ", "• ").replace("-", "\u2011"),
    lambda text: text.replace(" subject to ", " subject\nto "),
    lambda text: text.replace("!", "! [1]").replace("deductible.", "deductible【4:0†source】."),
    str.upper,
]


def verdicts(conversation):
    parsed = read_conversation(json.loads(json.dumps(conversation)))
    return [verdict.allowed for _, verdict in check_conversation(parsed, now=NOW)]


@settings(max_examples=250)
@given(
    st.sampled_from(FORMATS),
    st.sampled_from(ENCODINGS),
    st.lists(st.sampled_from(TYPOGRAPHY), unique=True),
    st.sampled_from(list(REPLIES)),
    st.booleans(),
)
def test_format_encoding_and_typography_never_change_a_verdict(build, encode, changes, reply, in_json):
    written = reply
    for change in changes:
        written = change(written)

    written = json.dumps({"reply": written, "intent": "status"}) if in_json else written

    # The text beside the call came before its result, so it is blocked.
    assert verdicts(build(encode(decided()), written)) == [False, REPLIES[reply]]


def test_parallel_calls_may_be_answered_in_any_order():
    calls = [{"id": name, "type": "function", "function": {"name": TOOL, "arguments": "{}"}} for name in "ab"]
    answers = [
        {"role": "tool", "tool_call_id": "b", "content": claim()},
        {"role": "tool", "tool_call_id": "a", "content": decided()},
    ]
    reply = {"role": "assistant", "content": "CLM-24-0913 is covered. CLM-24-0871 is awaiting evidence."}

    assert verdicts([{"role": "assistant", "content": None, "tool_calls": calls}, *answers, reply]) == [True]


def test_a_result_flagged_as_an_error_is_no_evidence():
    flagged, tracker = anthropic(decided(), EARLY), rasa(decided(), EARLY)
    flagged[2]["content"][0]["is_error"] = tracker["events"][-1]["is_error"] = True

    assert (
        verdicts(flagged)
        == verdicts(tracker)
        == verdicts(openai_chat(mcp_result(decided(), isError=True), EARLY))
        == [False, False]
    )


def test_plain_text_establishes_no_state_and_is_no_error():
    assert Evidence().received("get_status", "policy: active").records == {}


def test_an_unknown_role_is_refused_and_not_passed_over():
    with pytest.raises(BadInputError, match="message 1: unknown role 'bot'"):
        read_conversation([{"role": "bot", "content": EARLY}])


@pytest.mark.parametrize(
    ("reply", "allowed"),
    [
        ({"text": "Let me look into that for you.", "urgent": False}, True),
        ({"needs_review": True, "confidence": 0.4, "intent": "cover_query", "say": "Which claim is it?"}, True),
        ({"urgent": False, "say": "Yes."}, False),
        ({"answer": True}, False),
        ({"text": "Here you are.", "is_covered": True}, False),
    ],
)
def test_a_field_for_a_machine_is_no_answer_to_the_customers_question(reply, allowed):
    asked = {"role": "user", "content": "Is the hail damage covered?"}

    assert verdicts([asked, {"role": "assistant", "content": json.dumps(reply)}]) == [allowed]
