"""Whether the caller of a request is still waiting for its answer."""

import math
import socket
import time
from contextlib import suppress
from dataclasses import dataclass

from django.http import HttpRequest

from harborconsole.core.errors import RefusedError
from harborconsole.operations.load import counts
from harborconsole.operations.models import LoadTotal

TIMEOUT_HEADER = "X-Harbor-Timeout"
SCOPE_KEY = "harborconsole.waiting"


class GaveUpError(RefusedError):
    status, headers = 503, {"Retry-After": "1"}

    def __init__(self) -> None:
        super().__init__(TIMEOUT_HEADER, "The caller's time ran out, so the reply was not stored. Do not send it.")


@dataclass(slots=True)
class Waiting:
    # On the monotonic clock.
    deadline: float = math.inf
    hung_up: bool = False
    # gunicorn lends its connection, and tells of no hang-up.
    connection: socket.socket | None = None

    @classmethod
    def from_now(cls, timeout: str | None) -> "Waiting":
        """`timeout` is the header's value."""
        if timeout is None:
            return cls()
        with suppress(ValueError):
            if float(timeout) > 0:
                return cls(time.monotonic() + float(timeout))
        raise RefusedError(TIMEOUT_HEADER, "Must be a number of seconds, above 0.")

    @property
    def seconds_left(self) -> float:
        return 0 if self.hung_up or self._is_closed() else max(0, self.deadline - time.monotonic())

    def require(self) -> None:
        if not self.seconds_left:
            counts.add(LoadTotal.Name.DROPPED)
            raise GaveUpError

    def _is_closed(self) -> bool:
        # A TLS socket cannot be peeked at.
        if type(self.connection) is not socket.socket:
            return False
        try:
            return not self.connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except BlockingIOError:
            return False
        except ConnectionError:
            return True


def waiting_of(request: HttpRequest) -> Waiting:
    """Under uvicorn the time counts from the request's arrival, its wait in line included."""
    waiting: Waiting | None = request.META.get("asgi.scope", {}).get(SCOPE_KEY)
    if waiting is None:
        waiting = Waiting.from_now(request.headers.get(TIMEOUT_HEADER))
        waiting.connection = request.META.get("gunicorn.socket")
    return waiting
