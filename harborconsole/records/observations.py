"""Keep every observation, and make the newest one current."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, OuterRef, Q, Subquery

from harborconsole.core.batches import chunks
from harborconsole.core.errors import ConflictError
from harborconsole.desk.models import DeskSettings
from harborconsole.records.inputs import ClaimObservationIn, PolicyObservationIn, require_past
from harborconsole.records.models import Claim, Observation, Policy
from harborconsole.reviews.problems import close_items

Observed = PolicyObservationIn | ClaimObservationIn
_SECOND = timedelta(seconds=1)


def check_times(observed: Observed, now: datetime) -> None:
    require_past("observed_at", observed.observed_at, now)
    require_past("stage_recorded_at", getattr(observed, "stage_recorded_at", None), now)


@transaction.atomic
def observe(*, record: Policy | Claim, observed: Observed, by: object, now: datetime) -> bool:
    """Returns whether the observation was new."""
    check_times(observed, now)
    locked = type(record).objects.select_for_update(of=["self"]).select_related("current").filter(pk=record.pk).first()
    if locked is None:
        raise ConflictError(record.kind, f"{record} was removed.")
    added = observe_many([(locked, observed)], by=by, now=now)
    record.refresh_from_db()
    return bool(added)


def observe_many(pairs: Sequence[tuple[Policy | Claim, Observed]], *, by: object, now: datetime) -> int:
    """For records of one kind, locked by the caller's transaction. Returns how many observations were new."""
    if not pairs:
        return 0
    model, kind = type(pairs[0][0]), pairs[0][0].kind
    # Only the last word for a time makes a duplicate, so that an earlier one can be restored.
    last_word = {(seen.record_id, seen.observed_at): _content(seen) for seen in near_in_time(pairs)}
    added = []
    for record, observed in pairs:
        observation = _build(record, observed, by=by, now=now)
        if last_word.get((record.pk, observation.observed_at)) != _content(observation):
            last_word[record.pk, observation.observed_at] = _content(observation)
            added.append((record, observation))
    Observation.objects.bulk_create([observation for _, observation in added])
    newest = Observation.objects.filter(**{kind: OuterRef("pk")}).order_by(
        F("observed_at").desc(nulls_last=True), "-pk"
    )
    for chunk in chunks({record.pk for record, _ in added}):
        model.objects.filter(pk__in=chunk).update(current=Subquery(newest.values("pk")[:1]))
    _close_answered(kind, added, by=by, now=now)
    return len(added)


def near_in_time(pairs: Sequence[tuple[Policy | Claim, Observed]]) -> Iterator[Observation]:
    """The stored observations of these records that may share a second with the given ones, the standing one last."""
    for chunk in chunks(pairs):
        near = Q(observed_at=None)
        if times := [observed.observed_at for _, observed in chunk if observed.observed_at]:
            near |= Q(observed_at__range=(min(times) - _SECOND, max(times) + _SECOND))
        of_these = {f"{chunk[0][0].kind}__in": [record.pk for record, _ in chunk]}
        yield from Observation.objects.filter(near, **of_these).order_by("observed_at", "pk")


def _content(seen: Observation) -> tuple[object, ...]:
    return seen.record_type, seen.state, seen.state_since, seen.next_step


def _build(record: Policy | Claim, observed: Observed, *, by: object, now: datetime) -> Observation:
    observation = Observation(
        record_type=observed.record_type or "",
        observed_at=observed.observed_at,
        source=observed.source or str(by)[:200],
        recorded_by=str(by)[:200],
        recorded_at=now,
    )
    if isinstance(observed, PolicyObservationIn):
        observation.policy_id, observation.state = record.pk, observed.state
    else:
        observation.claim_id, observation.state = record.pk, observed.stage
        observation.state_since, observation.next_step = observed.stage_recorded_at, observed.next_review_step or ""
    return observation


def _close_answered(kind: str, added: list[tuple[Policy | Claim, Observation]], *, by: object, now: datetime) -> None:
    """A newer observation closes the record's item, unless it is itself too old to be given to a customer."""
    window = DeskSettings.current().windows[kind]
    newer = [
        (record, new)
        for record, new in added
        if record.current
        and new.observed_at
        and not record.current.is_newer_than(new.observed_at)
        and not new.is_stale(window, now)
    ]
    for chunk in chunks(newer):
        close_items(
            f"stale_{kind}", [record.pk for record, _ in chunk], why="a newer observation arrived", by=by, now=now
        )
        typed = [record.pk for record, new in chunk if new.record_type]
        close_items(f"unlabelled_{kind}", typed, why="an observation with a record type arrived", by=by, now=now)
