"""A line for checks. What could not be served in time is refused at once, so that the rest still is."""

import math
import time
from collections import deque
from collections.abc import Callable
from statistics import median
from typing import TypeVar

from harborconsole.operations.load import counts
from harborconsole.operations.models import LoadTotal
from harborconsole.serving.problems import problem
from harborconsole.serving.threads import Threads

T = TypeVar("T")

# Long enough for a burst, and shorter than the client's own timeout.
LONGEST_WAIT_SECONDS = 3
_FIRST_GUESS_SECONDS = 0.05

_saving = Threads("load-counts", 1)


class Lane:
    """Only the event loop calls its methods."""

    def __init__(self, name: str, *, width: int) -> None:
        self._threads, self._width = Threads(name, width), width
        # When each piece of unfinished work came, the oldest first.
        self._arrivals: dict[object, float] = {}
        self._seconds = deque([_FIRST_GUESS_SECONDS], maxlen=50)

    def require_room(self, seconds_left: float = math.inf) -> None:
        in_line = list(self._arrivals.values())[self._width - 1 :]
        expected = len(in_line) * median(self._seconds) / self._width
        # Work that is stuck has not told its time yet. The wait of those behind it does.
        waited = time.monotonic() - in_line[1] if len(in_line) > 1 else 0
        if max(expected, waited) > min(LONGEST_WAIT_SECONDS, seconds_left):
            counts.add(LoadTotal.Name.SHED)
            detail = "The console has more turns than it can check in time. Nothing was stored. Try again shortly."
            raise problem(503, detail, headers={"Retry-After": "1"})

    async def run(self, work: Callable[[], T]) -> T:
        ticket = object()
        self._arrivals[ticket] = arrived = time.monotonic()
        started = 0.0

        def timed() -> T:
            nonlocal started
            started = time.monotonic()
            counts.add(LoadTotal.Name.SERVED)
            counts.add(LoadTotal.Name.SECONDS_WAITED, started - arrived)
            return work()

        try:
            return await self._threads.run(timed)
        finally:
            del self._arrivals[ticket]
            if started:
                self._seconds.append(time.monotonic() - started)
            if counts.falls_due(is_quiet=not self._arrivals):
                _saving.start(counts.save)
