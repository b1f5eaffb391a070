"""Keep every observation, and make the newest one current."""

from collections.abc import Sequence
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import F, OuterRef, Subquery

from harborconsole.core.batches import chunks
from harborconsole.desk.models import DeskSettings
from harborconsole.records.inputs import ClaimObservationIn, PolicyObservationIn, require_past
from harborconsole.records.models import Claim, Observation, Policy
from harborconsole.reviews.problems import close_items

Observed = PolicyObservationIn | ClaimObservationIn
_CONTENT = ("record_type", "state", "state_since", "next_step", "observed_at")
_NEVER = datetime.min.replace(tzinfo=UTC)


def check_times(observed: Observed, now: datetime) -> None:
    require_past("observed_at", observed.observed_at, now)
    require_past("stage_recorded_at", getattr(observed, "stage_recorded_at", None), now)


@transaction.atomic
def observe(*, record: Policy | Claim, observed: Observed, by: object, now: datetime) -> bool:
    """Returns whether the observation was new."""
    check_times(observed, now)
    locked = type(record).objects.select_for_update(of=["self"]).select_related("current").get(pk=record.pk)
    added = observe_many([(locked, observed)], by=by, now=now)
    record.refresh_from_db()
    return bool(added)


def observe_many(pairs: Sequence[tuple[Policy | Claim, Observed]], *, by: object, now: datetime) -> int:
    """For records of one kind, locked by the caller's transaction. Returns how many observations were new."""
    if not pairs:
        return 0
    model, kind = type(pairs[0][0]), pairs[0][0].kind
    seen = {
        row
        for chunk in chunks({record.pk for record, _ in pairs})
        for row in Observation.objects.filter(**{f"{kind}__in": chunk}).values_list(kind, *_CONTENT)
    }
    added = []
    for record, observed in pairs:
        observation = _build(record, observed, by=by, now=now)
        if (content := (record.pk, *(getattr(observation, name) for name in _CONTENT))) not in seen:
            seen.add(content)
            added.append((record, observation))
    Observation.objects.bulk_create([observation for _, observation in added])
    newest = Observation.objects.filter(**{kind: OuterRef("pk")}).order_by(
        F("observed_at").desc(nulls_last=True), "-pk"
    )
    for chunk in chunks({record.pk for record, _ in added}):
        model.objects.filter(pk__in=chunk).update(current=Subquery(newest.values("pk")[:1]))
    _close_answered(kind, added, by=by, now=now)
    return len(added)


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
        and new.observed_at >= (record.current.observed_at or _NEVER)
        and not new.is_stale(window, now)
    ]
    for chunk in chunks(newer):
        close_items(
            f"stale_{kind}", [record.pk for record, _ in chunk], why="a newer observation arrived", by=by, now=now
        )
        typed = [record.pk for record, new in chunk if new.record_type]
        close_items(f"unlabelled_{kind}", typed, why="an observation with a record type arrived", by=by, now=now)
