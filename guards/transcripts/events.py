"""What every transcript format comes down to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic_core import to_jsonable_python

from guards.errors import BadInputError
from guards.records.encodings import decoded


@dataclass(frozen=True, slots=True)
class Heard:
    text: str
    at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Said:
    text: str
    at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Called:
    call_id: str
    tool: str
    arguments: Any = None


@dataclass(frozen=True, slots=True)
class Returned:
    result: Any
    call_id: str = ""
    tool: str = ""
    arguments: Any = field(default_factory=dict)
    at: datetime | None = None

    @property
    def values(self) -> list[Any]:
        """What the tool returned, however it was encoded on its way here."""
        return list(decoded(self.result))


@dataclass(frozen=True, slots=True)
class Unread:
    """Something that might hold the assistant's words, in a shape that is not known."""

    why: str


Event = Heard | Said | Returned
Step = Event | Called | Unread
# What one block of a message comes to. Text is a piece of its speaker's words, and None is neither words nor evidence.
Block = str | Called | Returned | Unread | None


def plain(value: Any) -> Any:
    """JSON's types, in place of an SDK's objects at any depth."""
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, str | int | float | None):
        return value
    return to_jsonable_python(value, bytes_mode="base64", fallback=_dumped)


def _dumped(value: Any) -> Any:
    return value.model_dump() if hasattr(value, "model_dump") else repr(value)


def objects(value: object, name: str) -> list[dict[str, Any]]:
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise BadInputError(f"`{name}` must be a list of objects")
    return value


def text_of(value: object, name: str) -> str:
    if value is not None and not isinstance(value, str):
        raise BadInputError(f"`{name}` must be text")
    return value or ""


def unknown(what: str, name: object) -> Unread:
    return Unread(f"unknown {what} {name!r:.40}")


def spoken(role: object, blocks: Iterable[Block]) -> Iterator[Step]:
    """One message's steps. Its text is one reply, unless a result stands within it."""
    passages = [""]
    for block in blocks:
        if isinstance(block, str):
            # A citation or a stream cuts the assistant's sentence anywhere. A customer's parts are whole.
            passages[-1:] = [passages[-1], block] if role == "user" else [passages[-1] + block]
        elif isinstance(block, Returned):
            yield from _speech(role, passages)
            yield block
            passages = [""]
        elif isinstance(block, Called):
            yield block
            passages.append("")
        elif block and role not in ("user", "tool"):
            yield block
    yield from _speech(role, passages)


def _speech(role: object, passages: list[str]) -> Iterator[Heard | Said]:
    if text := "\n".join(filter(None, passages)):
        yield Heard(text) if role == "user" else Said(text)
