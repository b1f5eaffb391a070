"""OpenAI Chat messages and Responses items."""

from collections.abc import Iterator
from typing import Any

from guards.transcripts.events import Called, Event, Returned, objects, spoken, text_of

_TEXT_FIELDS = {"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}


def read_chat(message: dict[str, Any]) -> Iterator[Event | Called]:
    """Also reads a Responses `message`, which differs only in the types of its parts."""
    role, content = message["role"], message.get("content")
    if role in ("tool", "function"):
        yield Returned(
            content, text_of(message.get("tool_call_id"), "tool_call_id"), text_of(message.get("name"), "name")
        )
        return
    if isinstance(content, str):
        pieces = [content]
    else:
        fields = ((part, _TEXT_FIELDS.get(str(part.get("type")))) for part in objects(content, "content"))
        pieces = [text_of(part.get(name), name) for part, name in fields if name]
    yield from spoken(role, [*pieces, text_of(message.get("refusal"), "refusal")])
    for call in objects(message.get("tool_calls"), "tool_calls"):
        (function,) = objects([call.get("function") or {}], "tool_calls[].function")
        yield Called(text_of(call.get("id"), "id"), text_of(function.get("name"), "name"), function.get("arguments"))


def read_item(item: dict[str, Any]) -> Iterator[Event | Called]:
    """A Responses item that has no role. Reasoning and the host's built-in tools are neither replies nor evidence."""
    call_id, name = text_of(item.get("call_id"), "call_id"), text_of(item.get("name"), "name")
    match item["type"]:
        case "function_call":
            yield Called(call_id, name, item.get("arguments"))
        case "function_call_output":
            yield Returned(item.get("output"), call_id)
        case "mcp_call" if not item.get("error"):
            yield Returned(item.get("output"), tool=name, arguments=item.get("arguments"))
