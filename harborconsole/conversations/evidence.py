"""Each process keeps what it has read of a conversation, so that a turn reads only what is new.

Entries are only ever added, under the conversation's lock, so what was read stays true. Nothing is kept before it is
committed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from threading import Lock

from cachetools import TTLCache
from django.db import transaction

from guards import Evidence
from harborconsole.conversations.models import Conversation, Entry
from harborconsole.core.errors import TooLargeError

MAX_EVENTS = 10_000
MAX_CHARACTERS = 20_000_000
# What a short entry's records take in memory, counted as characters.
_OVERHEAD = 2_000
_KEPT_FOR_SECONDS = 30 * 60


@dataclass(frozen=True, slots=True)
class Read:
    """The evidence of a conversation's entries, up to one of them."""

    evidence: Evidence = field(default_factory=Evidence)
    last_entry_id: int = 0
    events: int = 0
    characters: int = 0

    def after(self, entries: Sequence[Entry], evidence: Evidence) -> "Read":
        last = entries[-1].pk if entries else self.last_entry_id
        return Read(evidence, last, self.events + len(entries), self.characters + _characters(entries))

    def require_room(self, entries: Sequence[Entry]) -> None:
        if self.events + len(entries) > MAX_EVENTS or self.characters + _characters(entries) > MAX_CHARACTERS:
            limit = f"{MAX_EVENTS:,} messages and results, with {MAX_CHARACTERS:,} characters in all"
            raise TooLargeError("events", f"A conversation holds at most {limit}. Start another one.")


def _characters(entries: Sequence[Entry]) -> int:
    return sum(len(entry.text) + len(entry.arguments_json) + len(entry.result_json) for entry in entries)


_kept: TTLCache[tuple[int, datetime], Read] = TTLCache(
    MAX_CHARACTERS + (MAX_EVENTS + 1) * _OVERHEAD,
    _KEPT_FOR_SECONDS,
    getsizeof=lambda read: read.characters + (read.events + 1) * _OVERHEAD,
)
_lock = Lock()


def already_read(conversation: Conversation) -> Read:
    with _lock:
        return _kept.get((conversation.pk, conversation.started_at), Read())


def unread(conversation: Conversation, read: Read) -> list[Entry]:
    return list(conversation.entries.filter(pk__gt=read.last_entry_id).order_by("pk")) if conversation.pk else []


def keep(conversation: Conversation, read: Read) -> None:
    transaction.on_commit(partial(_keep, (conversation.pk, conversation.started_at), read))


def _keep(key: tuple[int, datetime], read: Read) -> None:
    with _lock:
        _kept[key] = read
