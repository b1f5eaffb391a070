"""Count waiting and refused turns in memory, and store the counts now and then. A refusal must cost no write."""

import logging
import time
from collections import defaultdict
from threading import Lock

from django.db import transaction

from harborconsole.core.counters import add_to
from harborconsole.operations.models import LoadTotal
from harborconsole.operations.outages import OUTAGES

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_WRITES = 5


class LoadCounts:
    def __init__(self) -> None:
        self._unsaved = defaultdict[LoadTotal.Name, float](float)
        self._lock, self._next_write = Lock(), 0.0

    def add(self, name: LoadTotal.Name, amount: float = 1) -> None:
        with self._lock:
            self._unsaved[name] += amount

    def falls_due(self, *, is_quiet: bool) -> bool:
        """When a line empties there may be no next turn for long, so its losses are saved at once."""
        with self._lock:
            has_losses = self._unsaved.keys() & {LoadTotal.Name.SHED, LoadTotal.Name.DROPPED}
            if time.monotonic() < self._next_write and not (is_quiet and has_losses):
                return False
            self._next_write = time.monotonic() + _SECONDS_BETWEEN_WRITES
            return True

    def save(self) -> None:
        with self._lock:
            counts, self._unsaved = self._unsaved, defaultdict(float)
        try:
            with transaction.atomic():
                for name, amount in sorted(counts.items()):
                    add_to(LoadTotal, {"name": name}, total=amount)
        except OUTAGES:
            logger.warning("load.unsaved")
            for name, amount in counts.items():
                self.add(name, amount)


counts = LoadCounts()
