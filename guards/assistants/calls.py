"""What the two clients share: a request to the console, and what its answer means."""

import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx

from guards.errors import GuardError

# The console is told a little less than the caller waits, so that an answer which it stores also arrives in time.
_SHARE_FOR_THE_CONSOLE = 0.9
_SHORTEST_TIMEOUT = 0.001
# A kept-alive connection may have been closed. The idempotency key makes a second try harmless.
LOST_CONNECTION = (httpx.NetworkError, httpx.RemoteProtocolError)


class ConsoleError(GuardError):
    """The console could not be reached, or refused the request."""

    def __init__(self, message: str, *, refused: bool = False) -> None:
        super().__init__(message)
        # Whether the request itself was at fault, so that sending it again cannot help.
        self.refused = refused


@dataclass(frozen=True, slots=True)
class Answer:
    """On `retry`, give `feedback` to the model. Otherwise send `text`. `error` says why a reply went unchecked."""

    action: str
    text: str | None = None
    feedback: str | None = None
    findings: Sequence[Mapping[str, Any]] = ()
    error: str = ""
    refused: bool = False
    # In watch mode, what would have become of a reply that breaks a rule.
    would_have: str | None = None


def connection_options(url: str, key: str) -> dict[str, Any]:
    """With no limit on connections, no call waits for another's."""
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
    return {"base_url": f"{url.rstrip('/')}/api/v1", "headers": {"Authorization": f"Bearer {key}"}, "limits": limits}


class Call:
    """One POST. Its time runs from now, through every try."""

    def __init__(self, conversation: str, route: str, body: Mapping[str, Any], *, timeout: float | None) -> None:
        self._conversation, self._route, self._body, self._key = conversation, route, body, uuid.uuid4().hex
        self._deadline = None if timeout is None else time.monotonic() + timeout

    @property
    def seconds_left(self) -> float | None:
        return None if self._deadline is None else max(self._deadline - time.monotonic(), _SHORTEST_TIMEOUT)

    def arguments(self) -> dict[str, Any]:
        """For httpx's `post`."""
        headers = {"Idempotency-Key": self._key}
        if seconds := self.seconds_left:
            headers["X-Harbor-Timeout"] = f"{seconds * _SHARE_FOR_THE_CONSOLE:.4f}"
        url = f"/conversations/{quote(self._conversation, safe='')}/{self._route}"
        return {"url": url, "json": self._body, "headers": headers, "timeout": seconds}


@contextmanager
def as_console_errors() -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, TimeoutError, TypeError, ValueError) as error:
        raise ConsoleError(
            f"No answer from the console: {error!r}", refused=isinstance(error, TypeError | UnicodeError)
        ) from error


def body_of(response: httpx.Response) -> Any:
    if response.is_error:
        raise ConsoleError(
            f"The console answered {response.status_code}: {response.text[:300]}",
            refused=response.status_code in (400, 413, 422),
        )
    return response.json()


def answer_from(outcome: Any, fallback: str) -> Answer:
    """From a turn's body, or its error."""
    match outcome:
        case {"action": "allow" | "retry" | "replace" as action, "text": text, "feedback": feedback, "findings": found}:
            return Answer(action, text, feedback, found, would_have=outcome.get("would_have"))
        case ConsoleError():
            return Answer("replace", fallback, error=str(outcome), refused=outcome.refused)
    return Answer("replace", fallback, error="The answer was not a verdict.")
