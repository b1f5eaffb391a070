"""Take one reply: allow, retry, retry, replace.

Judging is the slow part, so it never runs in a transaction. The judgement is stored only if the evidence is still what
was judged, and otherwise the turn starts again.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TypeVar

from django.db import transaction

from guards import RETRIES, Evidence
from guards.transcripts import Event, fold
from harborconsole.conversations import evidence, masks, transcript
from harborconsole.conversations.handling import Handling
from harborconsole.conversations.judging import Judgement, judge
from harborconsole.conversations.models import Conversation, Turn
from harborconsole.conversations.outcomes import store_turn
from harborconsole.conversations.rules import InForce
from harborconsole.masking.masker import Masker

T = TypeVar("T")


class EvidenceChangedError(Exception):
    """Something joined the conversation while its reply was judged."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Attempt:
    conversation: str
    reply: str
    account: str | None = None
    events: Sequence[Event] = ()
    # The caller's ids for the events, by their place among them.
    event_ids: dict[int, str] = field(default_factory=dict)
    can_retry: bool = True
    watched: frozenset[str] = frozenset()
    sandbox: bool = False


class PendingTurn:
    """One attempt, against its conversation as that stands now."""

    def __init__(self, attempt: Attempt, *, rules: InForce, now: datetime) -> None:
        self._attempt, self._rules, self._now = attempt, rules, now
        self._conversation = conversation = _conversation_of(attempt)
        self._masker = masks.masker_of(conversation, rules)
        new = _not_yet_held(attempt, conversation)
        self._events = [replace(event, at=event.at or now) for _, event in new]
        self._masker.text(attempt.reply)
        self._arrival = transcript.arrival_of(conversation, self._events, self._masker, rules=rules, now=now)
        for entry, (event_id, _) in zip(self._arrival.entries, new, strict=True):
            entry.event_id = event_id
        # A reply may repeat a number that is masked in its evidence. Then the request is the only place that has it.
        self._repeats_a_secret = bool(self._masker.met.keys() & set(conversation.masks))
        self._read = evidence.Read() if self._repeats_a_secret else evidence.already_read(conversation)
        self._unread = evidence.unread(conversation, self._read)
        self._read.require_room([*self._unread, *self._arrival.entries])
        self._last_entry_id = self._unread[-1].pk if self._unread else self._read.last_entry_id
        self._gathered: Evidence | None = None
        self.judgement: Judgement = judge(attempt.reply, self._gather, rules=rules, now=now)

    def _gather(self) -> Evidence:
        stored = (entry.event for entry in self._unread)
        if self._repeats_a_secret:
            return fold(self._events, fold(masks.restored_event(event, self._masker) for event in stored))
        if self._unread:
            # Kept at once, so that a turn which is dropped for being slow makes the next one quick.
            self._read = self._read.after(self._unread, fold(stored, self._read.evidence))
            self._read.evidence.under(self._rules.rulebook.profile)
            evidence.keep(self._conversation, self._read)
        self._gathered = fold(self._events, self._read.evidence)
        return self._gathered

    @transaction.atomic(savepoint=False)
    def record(self) -> Turn:
        attempt, rules, now = self._attempt, self._rules, self._now
        conversation, after = self._store_events()
        retries_left = RETRIES - conversation.blocked_in_a_row if attempt.can_retry else 0
        handling = Handling(retries_left=retries_left, watched=attempt.watched)
        return store_turn(
            conversation, attempt.reply, self.judgement, after=after, handling=handling, rules=rules, now=now
        )

    def drop(self) -> None:
        """For a reply whose verdict nobody will get.

        Its events are kept if they have ids, or the caller would send ever more of them again.
        """
        if self._arrival.entries and all(entry.event_id for entry in self._arrival.entries):
            with suppress(EvidenceChangedError), transaction.atomic():
                self._store_events()

    def _store_events(self) -> tuple[Conversation, int]:
        attempt = self._attempt
        conversation = transcript.join_conversation(
            name=attempt.conversation, account=attempt.account, sandbox=attempt.sandbox, now=self._now
        )
        if transcript.last_entry_id(conversation) != self._last_entry_id:
            raise EvidenceChangedError
        added = transcript.store(conversation, self._arrival, now=self._now)
        if self._gathered and not self._masker.met:
            evidence.keep(conversation, self._read.after(added, self._gathered))
        return conversation, added[-1].pk if added else self._last_entry_id


def take_turn(attempt: Attempt, *, rules: InForce, now: datetime) -> Turn:
    def judge_and_record() -> Turn:
        pending = PendingTurn(attempt, rules=rules, now=now)
        with transaction.atomic():
            return pending.record()

    return until_it_stands(judge_and_record)


def until_it_stands(judge_and_record: Callable[[], T]) -> T:
    """Each failure means that another request on the conversation has succeeded, so this ends."""
    while True:
        with suppress(EvidenceChangedError):
            return judge_and_record()


def masker_that_met(attempt: Attempt, rules: InForce) -> Masker:
    """One that can restore the numbers which the attempt itself holds."""
    masker = masks.masker_of(_conversation_of(attempt), rules)
    masks.masked_events(attempt.events, masker, awaited=False)
    masker.text(attempt.reply)
    return masker


def _conversation_of(attempt: Attempt) -> Conversation:
    """Unsaved if it is new."""
    stored = Conversation.objects.filter(name=attempt.conversation, sandbox=attempt.sandbox)
    return stored.first() or Conversation(account=attempt.account or "")


def _not_yet_held(attempt: Attempt, conversation: Conversation) -> list[tuple[str, Event]]:
    """Each with its id, or an empty one."""
    held, new = set[str](), []
    if attempt.event_ids and conversation.pk:
        sent = conversation.entries.exclude(event_id="").filter(event_id__in=attempt.event_ids.values())
        held.update(sent.values_list("event_id", flat=True))
    for place, event in enumerate(attempt.events):
        if not (event_id := attempt.event_ids.get(place, "")) or event_id not in held:
            held.add(event_id)
            new.append((event_id, event))
    return new
