"""Add feedback to a history in its own format, and take a blocked reply out of one."""

from collections.abc import Sequence
from typing import Any

from guards.transcripts.events import Called, Returned, Said, plain
from guards.transcripts.messages import steps_of

_WITHHELD = "(This was not sent.)"


def exchange(history: Sequence[Any], reply: str, feedback: str) -> list[Any]:
    """The blocked reply and the feedback on it, as two messages that the history's own client takes."""
    turns = (("assistant", reply), ("user", feedback))
    for message in history:
        match plain(message):
            case {"kind": "request", "parts": _}:
                return _pydantic_ai(reply, feedback, as_objects=not isinstance(message, dict))
            case {"parts": [{"type": _}, *_]}:
                return [{"role": role, "parts": [{"type": "text", "text": text}]} for role, text in turns]
            case {"parts": _}:
                return [{"role": "model", "parts": [{"text": reply}]}, {"role": "user", "parts": [{"text": feedback}]}]
            case {"content": [{"text": _} as block, *_]} if "type" not in block:
                return [{"role": role, "content": [{"text": text}]} for role, text in turns]
    return [{"role": role, "content": text} for role, text in turns]


def _pydantic_ai(reply: str, feedback: str, *, as_objects: bool) -> list[Any]:
    messages = [
        {"kind": "response", "parts": [{"part_kind": "text", "content": reply}]},
        {"kind": "request", "parts": [{"part_kind": "user-prompt", "content": feedback}]},
    ]
    if not as_objects:
        return messages
    # It is no dependency, but whoever holds its objects has it.
    from pydantic_ai.messages import ModelMessagesTypeAdapter

    return ModelMessagesTypeAdapter.validate_python(messages)


def without_reply(appended: Sequence[Any], reply: str) -> list[Any]:
    """Calls and results really happened, and stay. What follows the last of them is the reply, and its reasoning."""
    kept = list(appended)
    while kept and not any(isinstance(step, Called | Returned) for step in steps_of(kept[-1])):
        kept.pop()
    return [_silenced(plain(message), reply) if Said(reply) in steps_of(message) else message for message in kept]


def _silenced(value: Any, reply: str) -> Any:
    if isinstance(value, dict):
        return {name: _silenced(item, reply) for name, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_silenced(item, reply) for item in value]
    return _WITHHELD if value == reply else value
