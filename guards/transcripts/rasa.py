"""Rasa trackers."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from guards.errors import BadInputError
from guards.transcripts.events import Event, Heard, Returned, Said, objects, text_of

# Each call is also logged as `mcp_tool_executed`, which is passed over.
_READ = ("user", "bot", "tool_executed")


def read_tracker(tracker: dict[str, Any]) -> Iterator[Event]:
    held: list[Said] = []
    for event in objects(tracker["events"], "events"):
        kind = event.get("event")
        if kind not in _READ:
            if kind != "mcp_tool_executed":
                yield from _release(held)
            continue
        at = _time(event.get("timestamp"))
        if kind == "tool_executed":
            if not event.get("is_error"):
                yield Returned(
                    event.get("result"),
                    tool=text_of(event.get("tool_name"), "tool_name"),
                    arguments=event.get("arguments"),
                    at=at,
                )
            yield from _release(held)
            continue
        text = _words_of(event) if kind == "bot" else text_of(event.get("text"), "text")
        (metadata,) = objects([event.get("metadata") or {}], "metadata")
        # A tool's own message is logged just before its result, and is judged with it.
        if kind == "bot" and metadata.get("mantle_response_source") == "llm" and text.strip():
            yield from _release(held)
            held.append(Said(text, at))
        elif text.strip():
            yield from _release(held)
            yield Said(text, at) if kind == "bot" else Heard(text, at)
    yield from held


def _words_of(event: dict[str, Any]) -> str:
    """A channel shows a custom payload in a way of its own, so all of it is read, as structured output is."""
    (data,) = objects([event.get("data") or {}], "data")
    shown = [event.get("text"), *(data.get(name) for name in ("custom", "elements", "attachment"))]
    pieces = [piece["text"] if isinstance(piece, dict) and piece.keys() == {"text"} else piece for piece in shown]
    return "\n".join(one if isinstance(one, str) else json.dumps(one, ensure_ascii=False) for one in pieces if one)


def _release(held: list[Said]) -> Iterator[Said]:
    while held:
        yield held.pop(0)


def _time(seconds: Any) -> datetime | None:
    try:
        return None if seconds is None else datetime.fromtimestamp(seconds, UTC)
    except (TypeError, ValueError, OverflowError, OSError) as error:
        raise BadInputError(f"`timestamp` must be epoch seconds, not {seconds!r:.40}") from error
