"""When an observation is too old to give."""

from datetime import datetime, timedelta

DEFAULT_WINDOW = timedelta(hours=24)


def is_stale(observed_at: datetime | None, *, window: timedelta, now: datetime) -> bool:
    return observed_at is not None and now - observed_at > window
