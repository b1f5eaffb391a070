"""pydantic-ai's requests and responses."""

from collections.abc import Iterator
from typing import Any

from guards.transcripts.blocks import call_of, read_blocks, result_of, transcript_of
from guards.transcripts.events import Block, Step, Unread, objects, spoken, text_of, unknown

_WORDLESS = ("thinking", "compaction", "builtin-tool-call", "builtin-tool-return")


def read_message(message: dict[str, Any]) -> Iterator[Step]:
    role = "user" if message["kind"] == "request" else "assistant"
    return spoken(role, (block for part in objects(message["parts"], "parts") for block in _read_part(part)))


def _read_part(part: dict[str, Any]) -> Iterator[Block]:
    match kind := part.get("part_kind"):
        case "user-prompt":
            yield from read_blocks(part.get("content"))
        case "text":
            yield text_of(part.get("content"), "content")
        case "speech":
            yield transcript_of(part)
        case "tool-call":
            yield call_of(part.get("tool_call_id"), part.get("tool_name"), part.get("args"))
        case "tool-return" if part.get("outcome", "success") == "success":
            yield result_of(part.get("tool_call_id"), part.get("content"), part.get("tool_name"))
        case "file":
            (file,) = objects([part.get("content")], "content")
            yield Unread("audio with no transcript") if str(file.get("media_type")).startswith("audio/") else None
        case _ if kind not in _WORDLESS:
            yield unknown("part", kind)
