"""Chain the history's entries, so that a change to any of them shows.

An entry's seal is a digest of the seal before it, of what was done to what and when, and of a salted digest of its
words. Entries are sealed after they are written, so writers never wait for each other.

Erasure has to change an entry's words. It gives them a new salt, which leaves the sealed digest of the old words
saying nothing, and writes the new digest into a further entry, which is sealed in its turn.
"""

import hashlib
import json
import logging
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime

from django.db import IntegrityError, transaction

from harborconsole.audit.models import Event
from harborconsole.core.batches import let_others_write

logger = logging.getLogger(__name__)

REWORDED = "history.reworded"
_WORDS = ["by", "summary", "note", "data"]
_AT_ONCE = 200


def digest_of_words(event: Event) -> str:
    return _digest(event.salt, *(getattr(event, name) for name in _WORDS))


def seal_of(event: Event, *, after: str) -> str:
    at = event.at.astimezone(UTC).isoformat()
    return _digest(after, event.position, event.pk, at, event.action, event.subject, event.words_digest)


def _digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def seal_new() -> None:
    """The last seal is logged, since only a copy outside the database shows that the chain was cut or forged anew."""
    while Event.objects.filter(position=None).exists():
        try:
            sealed = _seal_some()
        except IntegrityError:  # Another worker gave out the same positions first.
            continue
        if sealed:
            logger.info("history.sealed", extra={"fields": {"entries": sealed[-1].position, "seal": sealed[-1].seal}})
        if len(sealed) < _AT_ONCE:
            return
        let_others_write()


@transaction.atomic
def _seal_some() -> list[Event]:
    """By position and not by id, since on PostgreSQL a lower id may be committed later."""
    events = list(Event.objects.select_for_update().filter(position=None).order_by("pk")[:_AT_ONCE])
    last = Event.objects.filter(position__isnull=False).order_by("position").last() or Event()
    for event in events:
        event.position, event.salt = (last.position or 0) + 1, event.salt or _new_salt()
        event.words_digest = digest_of_words(event)
        event.seal = seal_of(event, after=last.seal)
        last = event
    _save(events, ["position", "salt", "words_digest", "seal"])
    return events


@transaction.atomic(savepoint=False)
def reword(events: Sequence[Event], *, why: str, by: object, now: datetime) -> None:
    """Store the words that the caller has changed on these entries. It is the only change that they may undergo."""
    if not events:
        return
    for event in events:
        event.salt = _new_salt()
    digests = {str(event.pk): digest_of_words(event) for event in events}
    voucher = Event.objects.create(action=REWORDED, subject="history", summary=why, by=str(by), at=now, data=digests)
    for event in events:
        event.reworded_in = voucher
    _save(events, [*_WORDS, "salt", "reworded_in"])


def _new_salt() -> str:
    return secrets.token_hex(16)


def _save(events: Sequence[Event], fields: list[str]) -> None:
    Event.objects.bulk_create(events, update_conflicts=True, unique_fields=["id"], update_fields=fields)
