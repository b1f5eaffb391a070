"""Guard and store recorded conversations."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from itertools import zip_longest

from django.db import transaction
from django.db.models import Max

from guards import MAX_REPLY_CHARACTERS, BadInputError, Evidence, Profile
from guards.transcripts import Conversation as Recording
from guards.transcripts import Event, Heard, Returned, Said, fold, read_conversations, with_event
from harborconsole.conversations import transcript
from harborconsole.conversations.handling import RECORDED
from harborconsole.conversations.judging import Judgement, judge
from harborconsole.conversations.models import Conversation
from harborconsole.conversations.outcomes import store_turn
from harborconsole.conversations.rules import InForce
from harborconsole.core.text import storable
from harborconsole.imports.owners import account_on_record
from harborconsole.imports.report import BadFileError, Progress, Report, require_small
from harborconsole.reviews.models import Item, Queue
from harborconsole.reviews.problems import due_hours

MAX_REPLIES = 10_000
_SAMPLE_ROWS = 5


@dataclass(frozen=True, slots=True)
class _Plan:
    name: str
    recording: Recording
    account: str
    already_stored: int
    judgements: dict[int, Judgement]


def read_file(content: bytes, profile: Profile) -> list[Recording]:
    require_small(len(content))
    try:
        recordings = read_conversations(content, profile)
    except BadInputError as error:
        raise BadFileError(str(error)) from error
    for number, recording in enumerate(recordings, 1):
        if any(isinstance(event, Said) and len(event.text) > MAX_REPLY_CHARACTERS for event in recording.events):
            raise BadFileError(f"conversation {number}: a reply has more than {MAX_REPLY_CHARACTERS:,} characters")
    return recordings


def count_replies(recordings: Sequence[Recording]) -> int:
    return sum(isinstance(event, Said) for recording in recordings for event in recording.events)


def require_few_replies(replies: int) -> None:
    if replies > MAX_REPLIES:
        raise BadFileError(f"One import takes at most {MAX_REPLIES:,} replies. Split it, and import each part.")


def import_conversations(
    recordings: Sequence[Recording],
    *,
    accounts: Sequence[str] = (),
    rules: InForce,
    apply: bool,
    now: datetime,
    progress: Progress,
) -> tuple[Report, int]:
    """The report counts conversations; beside it, how many new replies were blocked.

    `accounts` are those that the files state, in the order of the recordings. All is judged before anything is stored.
    """
    require_few_replies(count_replies(recordings))
    plans: dict[str, _Plan] = {}
    for position, (recording, stated) in enumerate(zip_longest(recordings, accounts), 1):
        name, stored = _place(recording, plans)
        if stored < len(recording.events):
            account = stated or account_on_record(recording, rules.rulebook.profile)
            plans[name] = _Plan(name, recording, account, stored, dict(_judge(recording, stored, rules, now)))
        progress(position, len(recordings))
    if apply:
        with transaction.atomic(), _items_due_from(now):
            for plan in plans.values():
                _store(plan, rules, now)
    blocked = {
        name: sum(not judgement.verdict.allowed for judgement in plan.judgements.values())
        for name, plan in plans.items()
    }
    sample = [
        [name, str(len(plan.judgements)), str(blocked[name]), plan.account or "not known"]
        for name, plan in list(plans.items())[:_SAMPLE_ROWS]
    ]
    report = Report(
        len(recordings), len(plans), sample=[["conversation", "new replies", "blocked", "account"], *sample]
    )
    return report, sum(blocked.values())


@contextmanager
def _items_due_from(now: datetime) -> Iterator[None]:
    """A turn keeps the time at which it was said. But nobody could have worked on its item before the import."""
    last = Item.objects.aggregate(last=Max("pk", default=0))["last"]
    yield
    for queue in Queue:
        Item.objects.filter(pk__gt=last, queue=queue, opened_at__lt=now).update(
            opened_at=now, due_at=now + timedelta(hours=due_hours(queue))
        )


def _digests(events: Sequence[Event]) -> list[str]:
    """For each length from none to all, a digest of that many events."""
    running = hashlib.sha256()
    digests = [running.hexdigest()[:12]]
    for event in events:
        running.update(
            json.dumps(
                [type(event).__name__, event.result if isinstance(event, Returned) else event.text], sort_keys=True
            ).encode()
        )
        digests.append(running.hexdigest()[:12])
    return digests


def _place(recording: Recording, plans: dict[str, _Plan]) -> tuple[str, int]:
    """Its name, and how many of its events are stored.

    A longer export continues a conversation; another one with the same id is kept apart.
    """
    digests, given = _digests(recording.events), storable(recording.id)[:180]
    apart = f"{given or 'recorded'}-{digests[-1]}"
    for name in filter(None, (given, apart)):
        if name in plans:
            earlier = _digests(plans[name].recording.events)
            if _agrees(earlier, digests):
                return name, plans[name].already_stored if len(digests) > len(earlier) else len(recording.events)
        elif not (stored := Conversation.objects.filter(name=name, sandbox=False).first()):
            return name, 0
        elif _agrees(stored.imported_digests, digests):
            return name, len(stored.imported_digests) - 1
    return apart, len(recording.events)


def _agrees(stored: list[str], digests: list[str]) -> bool:
    """Whether one export is the start of the other."""
    return bool(stored) and all(one == other for one, other in zip(stored, digests, strict=False))


def _judge(recording: Recording, start: int, rules: InForce, now: datetime) -> Iterator[tuple[int, Judgement]]:
    evidence = Evidence()
    for index, event in enumerate(recording.events):
        if isinstance(event, Said) and index >= start:
            yield (
                index,
                judge(event.text, partial(fold, (), evidence), rules=rules, now=event.at or recording.now or now),
            )
        evidence = with_event(evidence, event)


def _store(plan: _Plan, rules: InForce, now: datetime) -> None:
    events, at = plan.recording.events, plan.recording.now or now
    conversation = transcript.join_conversation(name=plan.name, account=None, now=events[0].at or at)
    if max(len(conversation.imported_digests) - 1, 0) != plan.already_stored:  # Another import got here first.
        return
    conversation.account = conversation.account or plan.account
    after = transcript.last_entry_id(conversation)
    for index, event in enumerate(events[plan.already_stored :], plan.already_stored):
        if isinstance(event, Heard | Returned):
            after = transcript.append(conversation, [event], rules=rules, now=at)[-1].pk
        else:
            store_turn(
                conversation,
                event.text,
                plan.judgements[index],
                after=after,
                handling=RECORDED,
                rules=rules,
                now=event.at or at,
            )
    conversation.imported_digests = _digests(events)
    conversation.save()
