"""What the gateway needs to know of a protocol."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Instead:
    """What stands in place of blocked words. With nothing set, they are left out."""

    text: str = ""
    refusal: str = ""
    # For the call of an answer tool that held them.
    arguments: str = ""


@dataclass(frozen=True, slots=True)
class Cleaning:
    """Once anything has been blocked, an answer is rebuilt from the fields that are known not to carry it."""

    # For each of the answer's candidates. None where its own words may be sent.
    insteads: list[Instead | None]
    is_answer: Callable[[str], bool]


class Dialect(ABC):
    path: str

    @abstractmethod
    def history(self, request: Json) -> list[Any]:
        """Raises `RefusedError` for a request that cannot be guarded."""

    @abstractmethod
    def with_history(self, request: Json, history: list[Any]) -> Json: ...

    @abstractmethod
    def candidates(self, answer: Json) -> list[list[Json]]:
        """The messages of each reply that the answer offers. Raises `LookupError` or `TypeError` for another shape."""

    @abstractmethod
    def cleaned(self, answer: Json, cleaning: Cleaning) -> Json: ...

    @abstractmethod
    def stream(self, answer: Json, request: Json) -> Iterator[str]:
        """A whole answer, as the server-sent events that add up to it."""

    @abstractmethod
    def stream_error(self, body: Json) -> str: ...


def only(fields: Mapping[str, Any], names: Iterable[str]) -> Json:
    return {name: fields[name] for name in names if name in fields}


def server_sent(data: Json, event: str = "") -> str:
    return (f"event: {event}\n" if event else "") + f"data: {json.dumps(data)}\n\n"
