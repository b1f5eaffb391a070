"""The text of whatever a model's client returned: a reply, a message, a whole response or a stream."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from guards.transcripts.events import Said, Unread, plain
from guards.transcripts.messages import steps_of


def reply_text(returned: Any) -> str:
    """An object that is no message is structured output, and gives its JSON."""
    if isinstance(returned, Iterable) and not isinstance(returned, str | Mapping | BaseModel):
        return "".join(_words(plain(chunk)) or "" for chunk in returned)
    words = _words(value := plain(returned))
    return json.dumps(value, ensure_ascii=False) if words is None else words


def _words(value: Any) -> str | None:
    match value:
        case None | str():
            return value or ""
        case {"type": "response.output_text.delta" | "response.refusal.delta", "delta": str() as text}:
            return text
        case {"type": "content_block_delta", "delta": {"text": str() as text}}:
            return text
        case {"contentBlockDelta": {"delta": {"text": str() as text}}}:
            return text
        case {"choices": [{"index": 0, "delta": dict() as delta}, *_]}:
            return _said([{"content": None} | delta | {"role": "assistant"}])
        case {"choices": [{"message": message}, *_]} | {"output": {"message": message}}:
            return _said([message])
        case {"candidates": [{"content": message}, *_]}:
            return _said([message])
        case {"object": "response", "output": list() as items}:
            return _said(items)
    return _said([value])


def _said(messages: list[Any]) -> str | None:
    steps = [step for message in messages for step in steps_of(message)]
    if steps and all(isinstance(step, Unread) for step in steps):
        return None
    return "\n".join(step.text for step in steps if isinstance(step, Said))
