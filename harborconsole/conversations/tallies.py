"""Count turns by time, action, rule and latency."""

from bisect import bisect_left
from datetime import UTC

from django.db.models import F, Model

from harborconsole.conversations.models import QuarterHour, Tally, Turn

# The last bucket takes everything slower.
BUCKETS_MS = (5, 10, 25, 50, 100, 250, 1000, 2**31 - 1)


def count(turn: Turn, seconds: float) -> None:
    at, kind = turn.at.astimezone(UTC), {"action": Tally.WATCHED if turn.watched else turn.action, "rule": turn.rule}
    within_ms = BUCKETS_MS[bisect_left(BUCKETS_MS, seconds * 1000)]
    _add(Tally, {"day": at.date(), "within_ms": within_ms, **kind}, turns=1, seconds=seconds)
    _add(QuarterHour, {"start": at.replace(minute=at.minute // 15 * 15, second=0, microsecond=0), **kind}, turns=1)


def _add(model: type[Model], bucket: dict[str, object], **amounts: float) -> None:
    rows = model._default_manager
    while not rows.filter(**bucket).update(**{name: F(name) + amount for name, amount in amounts.items()}):
        rows.bulk_create([model(**bucket)], ignore_conflicts=True)
