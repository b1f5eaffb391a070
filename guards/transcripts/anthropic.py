"""Anthropic messages."""

from collections.abc import Iterator
from typing import Any

from guards.transcripts.events import Called, Event, Returned, objects, spoken, text_of

_CALLS = ("tool_use", "mcp_tool_use")
_RESULTS = ("tool_result", "mcp_tool_result")


def recognises(message: dict[str, Any]) -> bool:
    blocks = message.get("content")
    return isinstance(blocks, list) and any(
        isinstance(block, dict) and block.get("type") in _CALLS + _RESULTS for block in blocks
    )


def read_message(message: dict[str, Any]) -> Iterator[Event | Called]:
    pieces: list[str] = []
    for block in objects(message["content"], "content"):
        if block.get("type") == "text":
            pieces.append(text_of(block.get("text"), "text"))
        elif block.get("type") in _CALLS:
            yield Called(text_of(block.get("id"), "id"), text_of(block.get("name"), "name"), block.get("input"))
        elif block.get("type") in _RESULTS and not block.get("is_error"):
            yield from spoken(message["role"], pieces)
            pieces = []
            yield Returned(block.get("content"), text_of(block.get("tool_use_id"), "tool_use_id"))
    yield from spoken(message["role"], pieces)
