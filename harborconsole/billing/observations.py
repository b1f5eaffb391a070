"""Take observations into the ledger.

The judging is `guards.ledger.take`; this loads what it needs and stores what it says.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import connection, transaction

from guards import ledger
from harborconsole.billing.conflicts import open_conflict
from harborconsole.billing.inputs import ObservationIn
from harborconsole.billing.models import Conflict, Line, Observation, revision_of
from harborconsole.core.batches import check_each, chunks
from harborconsole.core.errors import RefusedError
from harborconsole.records.inputs import require_past
from harborconsole.records.lookup import by_number, known, require_owner
from harborconsole.records.models import Policy
from harborconsole.staff.models import ApiKey

LineKey = tuple[int, str, str]
RevisionKey = tuple[int, str, str, int]

# Plain SQL, since `bulk_create` would take as long as all the rest of a batch.
_INSERT = """
    INSERT INTO billing_observation
        (policy_id, source, subject, revision, state, observed_at, received_at, sender, key_id)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)
"""


@transaction.atomic
def take_observations(rows: Sequence[ObservationIn], *, by: object, now: datetime) -> list[ledger.Outcome]:
    """All or nothing. Locking the policies makes two halves of a conflict take turns."""
    key = by if isinstance(by, ApiKey) else None
    if key and (foreign := {row.source for row in rows} - set(key.sources)):
        raise PermissionDenied(f"source: This key may not report {' or '.join(sorted(foreign))}.")
    policies = by_number(
        Policy.objects.select_for_update(of=["self"]).select_related("account"), (row.policy_number for row in rows)
    )
    check_each(rows, lambda row: _check(row, policies, now))
    keys = [(policies[row.policy_number].pk, row.source, row.subject, row.revision) for row in rows]
    book = _Book(keys)
    outcomes = [book.take(at, row) for at, row in zip(keys, rows, strict=True)]
    stored_time = connection.ops.adapt_datetimefield_value
    sent = (stored_time(now), str(by)[:200], key and key.pk)
    new: list[tuple[Any, ...]] = [
        (*at, row.state, stored_time(row.observed_at), *sent)
        for at, row, outcome in zip(keys, rows, outcomes, strict=True)
        if outcome is not ledger.Outcome.DUPLICATE
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_INSERT, new)
    book.store_lines()
    for row, outcome in zip(rows, outcomes, strict=True):
        if outcome is ledger.Outcome.CONFLICT:
            open_conflict(policy=policies[row.policy_number], row=row, now=now)
    return outcomes


def _check(row: ObservationIn, policies: dict[str, Policy], now: datetime) -> None:
    if row.state not in ledger.STATES[row.source]:
        raise RefusedError(
            "state", f"A {row.source} is one of {', '.join(ledger.STATES[row.source])}, not “{row.state}”."
        )
    require_past("observed_at", row.observed_at, now)
    require_owner(known(policies, row.policy_number, "policy_number"), row.account, "policy_number")


class _Book:
    """The few revisions that a batch touches. Each is found by an index, however long the history is."""

    def __init__(self, keys: Sequence[RevisionKey]) -> None:
        self._highest: dict[LineKey, int] = {}
        self._changed: set[LineKey] = set()
        states: dict[RevisionKey, dict[str, datetime]] = defaultdict(dict)
        for lines in chunks(sorted({key[:3] for key in keys}), 100):
            for line in Line.objects.filter(**_among(lines)):
                self._highest[line.line_key] = line.revision
                states[line.revision_key] = line.seen
        for chunk in chunks(sorted({key for key in keys if key[3] < self._highest.get(key[:3], 0)}), 25):
            for stored in Observation.objects.filter(**_among(chunk)):
                states[stored.revision_key].setdefault(stored.state, stored.observed_at)
        conflicts = {
            conflict.revision_key: conflict
            for chunk in chunks(sorted(key for key, seen in states.items() if len(seen) > 1), 25)
            for conflict in Conflict.objects.filter(**_among(chunk))
        }
        self._revisions = {key: revision_of(seen, conflicts.get(key)) for key, seen in states.items()}

    def take(self, key: RevisionKey, row: ObservationIn) -> ledger.Outcome:
        observation = ledger.Observation(row.source, row.subject, row.revision, row.state, row.observed_at)
        outcome, self._revisions[key] = ledger.take(
            observation, self._revisions.get(key) or ledger.Revision(), self._highest.get(key[:3])
        )
        if outcome is ledger.Outcome.SELECTED:
            self._highest[key[:3]] = row.revision
        if self._highest[key[:3]] == row.revision:
            self._changed.add(key[:3])
        return outcome

    def store_lines(self) -> None:
        lines = []
        for policy_id, source, subject in self._changed:
            number = self._highest[policy_id, source, subject]
            revision = self._revisions[policy_id, source, subject, number]
            lines.append(
                Line(
                    policy_id=policy_id,
                    source=source,
                    subject=subject,
                    revision=number,
                    states={state: at.isoformat() for state, at in revision.states.items()},
                    observed_at=ledger.selection(source, subject, number, revision).observed_at,
                )
            )
        Line.objects.bulk_create(
            lines,
            update_conflicts=True,
            unique_fields=["policy", "source", "subject"],
            update_fields=["revision", "states", "observed_at"],
        )


def _among(keys: Sequence[tuple[object, ...]]) -> dict[str, set[object]]:
    """A filter that takes in every key, and perhaps a few neighbours."""
    columns = zip(*keys, strict=True)
    return {
        f"{name}__in": set(column)
        for name, column in zip(("policy", "source", "subject", "revision"), columns, strict=False)
    }
