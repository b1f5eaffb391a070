"""Due work is derived from state.

A worker claims a row by moving its due time on, so a dead worker's row falls due again.
"""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import TypeVar

from django.db.models import F, Model, QuerySet

M = TypeVar("M", bound=Model)
Clock = Callable[[], datetime]

_PER_SWEEP = 20


def claim_due(rows: QuerySet[M], *, clock: Clock, lease: timedelta) -> Iterator[M]:
    """`rows` have a `due_at` and an `attempts`. Two workers never get the same one."""
    for pk in list(rows.filter(due_at__lte=clock()).order_by("due_at").values_list("pk", flat=True)[:_PER_SWEEP]):
        now = clock()
        claimed = rows.filter(pk=pk, due_at__lte=now).update(due_at=now + lease, attempts=F("attempts") + 1)
        if claimed and (row := rows.filter(pk=pk).first()):
            yield row


def backoff(attempts: int, *, longest: timedelta) -> timedelta:
    return min(timedelta(seconds=2 ** min(attempts, 20)), longest)
