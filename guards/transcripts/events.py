"""What every transcript format comes down to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from guards.errors import BadInputError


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


Event = Heard | Said | Returned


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


def spoken(role: object, pieces: list[str]) -> Iterator[Heard | Said]:
    """The pieces of one message are one reply."""
    if (text := "\n".join(filter(None, pieces))).strip():
        yield Heard(text) if role == "user" else Said(text)
