"""LangChain messages: the objects, their dictionaries, and what `messages_to_dict` and `dumpd` store."""

from collections.abc import Iterable
from typing import Any

from guards.transcripts import openai
from guards.transcripts.events import Step

_ROLES = {"human": "user", "ai": "assistant", "tool": "tool", "function": "function", "system": "system"}


def _kind(name: object) -> str:
    """AIMessage and AIMessageChunk are both of the kind `ai`."""
    return str(name).removesuffix("Chunk").removesuffix("Message").lower()


def as_chat(message: dict[str, Any]) -> dict[str, Any] | None:
    """The same message with a role, or None if it is not LangChain's."""
    match message:
        case {"lc": _, "id": [*_, name], "kwargs": dict() as fields} | {"type": name, "data": dict() as fields}:
            pass
        case {"type": name, "content": _}:
            fields = message
        case _:
            return None
    role = fields.get("role") if _kind(name) == "chat" else _ROLES.get(_kind(name))
    if role is None:
        return None
    # A refusal and the transcript of audio are kept with the provider's other fields.
    provided = fields.get("additional_kwargs")
    return (provided if isinstance(provided, dict) else {}) | fields | {"role": _ROLES.get(str(role), role)}


def read_message(chat: dict[str, Any]) -> Iterable[Step]:
    return () if chat.get("status") == "error" else openai.read_chat(chat)
