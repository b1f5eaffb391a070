"""Messages with a role and content, as OpenAI's chat has them and others copy; and OpenAI's Responses items."""

from collections.abc import Iterator
from typing import Any

from guards.transcripts.blocks import call_of, is_hosted_tool, read_blocks, result_of, transcript_of
from guards.transcripts.events import Block, Returned, Step, objects, spoken, text_of, unknown

_CONTENTS = frozenset({"content", "refusal", "audio", "function_call", "tool_calls"})
_LABELS = frozenset({"role", "id", "name", "type", "status"})
_WORDLESS_ITEMS = frozenset(
    """reasoning reasoning_deadline compaction compaction_trigger current_time_reminder configuration_update
    additional_tools tool_search_output mcp_list_tools mcp_approval_request mcp_approval_response""".split()
)


def read_chat(message: dict[str, Any]) -> Iterator[Step]:
    match message:
        case {"role": "tool", "content": [{"type": "tool-result" | "tool-approval-response"}, *_] as blocks}:
            yield from spoken("tool", read_blocks(blocks))
        case {"role": "tool" | "function"}:
            yield result_of(message.get("tool_call_id"), message.get("content"), message.get("name"))
        case _ if message.keys() & _CONTENTS or message.keys() <= _LABELS:
            yield from spoken(message["role"], _blocks(message))
        case _:
            yield from spoken(message["role"], [unknown("field", ", ".join(sorted(message.keys() - _LABELS)))])


def _blocks(message: dict[str, Any]) -> Iterator[Block]:
    content = list(read_blocks(message.get("content")))
    yield from content
    yield text_of(message.get("refusal"), "refusal")
    if audio := message.get("audio"):
        yield transcript_of(*objects([audio], "audio"))
    if only := message.get("function_call"):
        (only,) = objects([only], "function_call")
        yield call_of(None, only.get("name"), only.get("arguments"))
    for call in objects(message.get("tool_calls"), "tool_calls"):
        (tool,) = objects([call.get("function") or call.get("custom") or call], "tool_calls[].function")
        called = call_of(call.get("id"), tool.get("name"), tool.get("arguments", tool.get("input", tool.get("args"))))
        # LangChain lists a call here even when the content has a block for it.
        yield None if called in content else called


def read_item(item: dict[str, Any]) -> Iterator[Step]:
    """A Responses item that has no role. Reasoning and the host's built-in tools are neither replies nor evidence."""
    match kind := item["type"]:
        case "function_call" | "custom_tool_call":
            yield call_of(item.get("call_id"), item.get("name"), item.get("arguments", item.get("input")))
        case "function_call_output" | "custom_tool_call_output":
            yield result_of(item.get("call_id"), item.get("output"))
        case "mcp_call" if not item.get("error"):
            yield Returned(item.get("output"), tool=text_of(item.get("name"), "name"), arguments=item.get("arguments"))
        case _ if kind not in _WORDLESS_ITEMS and not is_hosted_tool(kind):
            yield unknown("type", kind)
