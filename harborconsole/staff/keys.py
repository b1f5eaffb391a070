"""Issue, find, limit and revoke API keys."""

import hashlib
import logging
import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.core.cache import cache
from django.db import transaction
from django.utils import timezone

from harborconsole.audit import history
from harborconsole.staff.models import ApiKey, Mode

logger = logging.getLogger(__name__)

DEFAULT_REQUESTS_PER_MINUTE = 30_000
MOST_DAYS = 3650


def _digest(secret: str) -> str:
    # The secret is 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@transaction.atomic
def issue_key(
    *,
    name: str,
    scopes: Iterable[str],
    sources: Iterable[str] = (),
    requests_per_minute: int | None = DEFAULT_REQUESTS_PER_MINUTE,
    mode: str = Mode.ENFORCE,
    days: int | None = None,
    by: object,
    now: datetime,
) -> tuple[ApiKey, str]:
    """The key, and its secret, which cannot be shown again."""
    secret = f"hc_{secrets.token_urlsafe(32)}"
    key = ApiKey.objects.create(
        name=name,
        digest=_digest(secret),
        hint=secret[:8],
        scopes=list(scopes),
        sources=list(sources),
        requests_per_minute=requests_per_minute,
        mode=mode,
        created_at=now,
        expires_at=None if days is None else now + timedelta(days=days),
    )
    history.record(
        "key.issued", f"Issued the key {name}", subject=key, by=by, at=now, scopes=key.scopes, sources=key.sources
    )
    return key, secret


@transaction.atomic
def revoke_key(*, key: ApiKey, by: object, now: datetime) -> None:
    if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=now):
        history.record("key.revoked", f"Revoked the key {key.name}", subject=key, by=by, at=now)


@transaction.atomic
def set_mode(*, key: ApiKey, mode: Mode, by: object, now: datetime) -> None:
    if ApiKey.objects.filter(pk=key.pk).exclude(mode=mode).update(mode=mode):
        history.record("key.changed", f"Set the key {key.name} to {mode.value}", subject=key, by=by, at=now)


def find_key(secret: str) -> ApiKey | None:
    """Only one that is in force. Every way in asks here."""
    key = ApiKey.objects.filter(digest=_digest(secret)).first()
    return key if key and key.is_in_force(timezone.now()) else None


def keys_in_force() -> list[ApiKey]:
    return [key for key in ApiKey.objects.order_by("pk") if key.is_in_force(timezone.now())]


def within_rate_limit(key: ApiKey, *, now: datetime) -> bool:
    """Counts this request."""
    if key.requests_per_minute is None:
        return True
    counter = f"requests:{key.digest[:16]}:{now:%H%M}"
    try:
        cache.add(counter, 0, timeout=120)
        return cache.incr(counter) <= key.requests_per_minute
    except Exception:  # Each cache's client has errors of its own. A lost count is no reason to stop answering.
        logger.exception("cache.failed")
        return True
