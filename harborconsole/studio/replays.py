"""What would change: stored turns, each at its own time, under the live rules and under changed ones.

The worker takes a page of turns at a time and commits its place, so memory is flat and a restart loses nothing.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet

from guards import GUARD_FAILED, Evidence, Rulebook
from guards.authoring import compare
from guards.transcripts import with_event
from harborconsole.conversations import transcript
from harborconsole.conversations.models import Entry, Turn
from harborconsole.core.leases import Clock, claim_due
from harborconsole.core.text import storable
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require
from harborconsole.studio.cases import digest_of, run_cases
from harborconsole.studio.models import Case, Change, Replay, Version
from harborconsole.studio.versions import live_version
from harborconsole.studio.windows import as_windows, present_hours

DEFAULT_TURNS = 10_000
_PAGE = 200
_LEASE = timedelta(minutes=2)


def traffic() -> QuerySet[Turn]:
    return Turn.objects.filter(sandbox=False).exclude(rule=GUARD_FAILED)


def start_replay(
    *,
    version: Version,
    window_hours: Mapping[str, int] | None = None,
    turns: int = DEFAULT_TURNS,
    by: User,
    now: datetime,
) -> Replay:
    require(by, Can.DESIGN)
    return queue_replay(version=version, window_hours=window_hours, turns=turns, by=by, now=now)


def queue_replay(
    *,
    version: Version,
    window_hours: Mapping[str, int] | None = None,
    turns: int = DEFAULT_TURNS,
    by: object,
    now: datetime,
) -> Replay:
    hours = present_hours()
    newest = traffic().order_by("-pk").values_list("pk", flat=True)
    first, last = newest[turns - 1 : turns].first() or 0, newest.first() or 0
    return Replay.objects.create(
        version=version,
        baseline=live_version(),
        window_hours={**hours, **(window_hours or {})},
        baseline_hours=hours,
        started_by=str(by),
        started_at=now,
        first_turn_id=first,
        last_turn_id=last,
        total=newest.filter(pk__range=(first, last)).count(),
        due_at=now,
    )


def is_outdated(check: Replay) -> bool:
    """Whether the cases or the freshness windows have changed since a release check ran its cases."""
    if check.cases_passed is None:
        return False
    return check.window_hours != present_hours() or check.cases_digest != digest_of(Case.objects.iterator())


def run_due(clock: Clock) -> None:
    for replay in claim_due(Replay.objects.all(), clock=clock, lease=_LEASE):
        before, after = (
            replay.baseline.rulebook(as_windows(replay.baseline_hours)),
            replay.version.rulebook(as_windows(replay.window_hours)),
        )
        if replay.cases_passed is None:
            cases = list(Case.objects.all())
            passed, failures = run_cases(cases, after)
            Replay.objects.filter(pk=replay.pk).update(
                cases_passed=passed, case_failures=failures, cases_digest=digest_of(cases)
            )
        while _run_page(replay, before, after, clock):
            replay.refresh_from_db(fields=["done_up_to_id"])


def _run_page(replay: Replay, before: Rulebook, after: Rulebook, clock: Clock) -> bool:
    """Whether there may be more to do."""
    remaining = traffic().filter(pk__range=(max(replay.first_turn_id, replay.done_up_to_id + 1), replay.last_turn_id))
    turns = list(remaining.order_by("pk")[:_PAGE])
    place = Replay.objects.filter(pk=replay.pk, done_up_to_id=replay.done_up_to_id)
    if not turns:
        place.update(finished_at=clock(), due_at=None)
        return False
    changes = [
        change for turn, evidence in with_evidence(turns) if (change := _change(replay, turn, evidence, before, after))
    ]
    with transaction.atomic():
        # Another worker that took over this replay has moved the place on, and then this page is dropped.
        if moved := place.update(done_up_to_id=turns[-1].pk, done=F("done") + len(turns), due_at=clock() + _LEASE):
            Change.objects.bulk_create(changes)
    return bool(moved)


def with_evidence(turns: list[Turn]) -> Iterator[tuple[Turn, Evidence]]:
    turns_of, entries_of = defaultdict(list), defaultdict(list)
    for turn in turns:
        turns_of[turn.conversation_id].append(turn)
    for entry in Entry.objects.filter(conversation__in=turns_of, pk__lte=max(turn.last_entry_id for turn in turns)):
        entries_of[entry.conversation_id].append(entry)
    for conversation_id, own_turns in turns_of.items():
        evidence = Evidence()
        for row in transcript.in_order(entries_of[conversation_id], own_turns):
            if isinstance(row, Turn):
                yield row, evidence
            elif row.pk <= own_turns[-1].last_entry_id:
                evidence = with_event(evidence, row.event)


def _change(replay: Replay, turn: Turn, evidence: Evidence, before: Rulebook, after: Rulebook) -> Change | None:
    broken = {finding["rule"] for finding in turn.findings}
    found = compare(turn.reply, evidence, now=turn.at, broken_rules=broken, before=before, after=after)
    if found is None:
        return None
    return Change(replay=replay, turn=turn, kind=found.kind, before=storable(found.before), after=storable(found.after))
