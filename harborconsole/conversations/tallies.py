"""Count turns by day, action, rule and latency."""

from bisect import bisect_left
from datetime import UTC

from django.db.models import F

from harborconsole.conversations.models import Tally, Turn

# The last bucket takes everything slower.
BUCKETS_MS = (5, 10, 25, 50, 100, 250, 1000, 2**31 - 1)


def count(turn: Turn, seconds: float) -> None:
    bucket = {
        "day": turn.at.astimezone(UTC).date(),
        "action": Tally.WATCHED if turn.watched else turn.action,
        "rule": turn.rule,
        "within_ms": BUCKETS_MS[bisect_left(BUCKETS_MS, seconds * 1000)],
    }
    while not Tally.objects.filter(**bucket).update(turns=F("turns") + 1, seconds=F("seconds") + seconds):
        Tally.objects.bulk_create([Tally(**bucket)], ignore_conflicts=True)
