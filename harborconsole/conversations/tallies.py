"""Count turns by time, action, rule and latency."""

from bisect import bisect_left
from datetime import UTC

from harborconsole.conversations.models import QuarterHour, Tally, Turn
from harborconsole.core.counters import add_to

# The last bucket takes everything slower.
BUCKETS_MS = (5, 10, 25, 50, 100, 250, 1000, 2**31 - 1)


def count(turn: Turn, seconds: float) -> None:
    at, kind = turn.at.astimezone(UTC), {"action": Tally.WATCHED if turn.watched else turn.action, "rule": turn.rule}
    within_ms = BUCKETS_MS[bisect_left(BUCKETS_MS, seconds * 1000)]
    add_to(Tally, {"day": at.date(), "within_ms": within_ms, **kind}, turns=1, seconds=seconds)
    add_to(QuarterHour, {"start": at.replace(minute=at.minute // 15 * 15, second=0, microsecond=0), **kind}, turns=1)
