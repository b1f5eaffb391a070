"""Guard and store recorded conversations."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from guards import MAX_REPLY_CHARACTERS, BadInputError, Evidence
from guards.transcripts import Conversation as Recording
from guards.transcripts import Event, Heard, Returned, Said, read_conversations, with_event
from harborconsole.conversations import transcript, turns
from harborconsole.conversations.handling import RECORDED
from harborconsole.conversations.models import Conversation
from harborconsole.conversations.rules import InForce
from harborconsole.core.text import storable
from harborconsole.imports.report import BadFileError, Progress, Report, require_small

MAX_REPLIES = 10_000
_SAMPLE_ROWS = 5


@dataclass(frozen=True, slots=True)
class _Plan:
    name: str
    recording: Recording
    already_stored: int
    judgements: dict[int, turns.Judgement]


def read_file(content: bytes) -> list[Recording]:
    require_small(len(content))
    try:
        recordings = read_conversations(content)
    except BadInputError as error:
        raise BadFileError(str(error)) from error
    for number, recording in enumerate(recordings, 1):
        if any(isinstance(event, Said) and len(event.text) > MAX_REPLY_CHARACTERS for event in recording.events):
            raise BadFileError(f"conversation {number}: a reply has more than {MAX_REPLY_CHARACTERS:,} characters")
    return recordings


def import_conversations(
    recordings: Sequence[Recording], *, rules: InForce, apply: bool, now: datetime, progress: Progress
) -> tuple[Report, int]:
    """The report counts conversations; beside it, how many new replies were blocked.

    All is judged before anything is stored.
    """
    if sum(isinstance(event, Said) for recording in recordings for event in recording.events) > MAX_REPLIES:
        raise BadFileError(f"One import takes at most {MAX_REPLIES:,} replies. Split it, and import each part.")
    plans: dict[str, _Plan] = {}
    for position, recording in enumerate(recordings, 1):
        name, stored = _place(recording, plans)
        if stored < len(recording.events):
            plans[name] = _Plan(name, recording, stored, dict(_judge(recording, stored, rules, now)))
        progress(position, len(recordings))
    if apply:
        with transaction.atomic():
            for plan in plans.values():
                _store(plan, rules, now)
    blocked = {
        name: sum(not judgement.verdict.allowed for judgement in plan.judgements.values())
        for name, plan in plans.items()
    }
    sample = [
        [name, str(len(plan.judgements)), str(blocked[name])] for name, plan in list(plans.items())[:_SAMPLE_ROWS]
    ]
    return Report(len(recordings), len(plans), sample=[["conversation", "new replies", "blocked"], *sample]), sum(
        blocked.values()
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
            if earlier[-1] == digests[-1]:
                return name, len(recording.events)
        elif not (stored := Conversation.objects.filter(name=name, sandbox=False).first()):
            return name, 0
        elif _agrees(stored.imported_digests, digests):
            return name, len(stored.imported_digests) - 1
    return apart, len(recording.events)


def _agrees(stored: list[str], digests: list[str]) -> bool:
    """Whether one export is the start of the other."""
    return bool(stored) and all(one == other for one, other in zip(stored, digests, strict=False))


def _judge(recording: Recording, start: int, rules: InForce, now: datetime) -> Iterator[tuple[int, turns.Judgement]]:
    evidence = Evidence()
    for index, event in enumerate(recording.events):
        if isinstance(event, Said) and index >= start:
            yield index, turns.judge(event.text, evidence, (), rules=rules, now=event.at or recording.now or now)
        evidence = with_event(evidence, event)


def _store(plan: _Plan, rules: InForce, now: datetime) -> None:
    events, at = plan.recording.events, plan.recording.now or now
    conversation = transcript.join_conversation(name=plan.name, account=None, now=events[0].at or at)
    if max(len(conversation.imported_digests) - 1, 0) != plan.already_stored:  # Another import got here first.
        return
    after = turns.last_entry_id(conversation)
    for index, event in enumerate(events[plan.already_stored :], plan.already_stored):
        if isinstance(event, Heard | Returned):
            after = transcript.append(conversation, [event], now=at, profile=rules.rulebook.profile)[-1].pk
        else:
            turns.store_turn(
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
