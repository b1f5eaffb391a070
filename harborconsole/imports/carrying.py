"""Carry over from the records what a spreadsheet cannot say.

A file may lack a column, it holds times to the second, and its line breaks are read as spaces. None is a change.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from harborconsole.core.batches import chunks
from harborconsole.imports.kinds import Sheet
from harborconsole.records.inputs import ClaimIn, PolicyIn
from harborconsole.records.lookup import by_number
from harborconsole.records.models import Observation
from harborconsole.records.observations import near_in_time


def carry_over(sheet: Sheet, rows: Sequence[Any]) -> None:
    """Changes the rows. The caller's transaction keeps the records locked until they are saved."""
    if not sheet.describes:
        return
    numbers = (getattr(row, sheet.key) for row in rows)
    records = by_number(sheet.describes.objects.select_for_update(), numbers)
    pairs = [(records[number], row) for row in rows if (number := getattr(row, sheet.key)) in records]
    for record, row in pairs:
        for name in {"name", "product", "loss"} & row.model_fields_set:
            setattr(row, name, _as_stored(getattr(row, name), getattr(record, name)))
    if issubclass(sheet.row, PolicyIn | ClaimIn):
        _carry_observations(pairs)


def _carry_observations(pairs: list[tuple[Any, PolicyIn | ClaimIn]]) -> None:
    at_that_time = {(seen.record_id, _to_the_second(seen.observed_at)): seen for seen in near_in_time(pairs)}
    current = {
        pk: seen
        for chunk in chunks(record.current_id for record, _ in pairs)
        for pk, seen in Observation.objects.in_bulk(chunk).items()
    }
    for record, row in pairs:
        if same := at_that_time.get((record.pk, _to_the_second(row.observed_at))):
            row.observed_at = _as_stored(row.observed_at, same.observed_at)
            _carry(row, same)
        elif (latest := current.get(record.current_id)) and not latest.is_newer_than(row.observed_at):
            _carry(row, latest)


def _carry(row: PolicyIn | ClaimIn, seen: Observation) -> None:
    given, same_state = set(row.model_fields_set), seen.state == (row.stage if isinstance(row, ClaimIn) else row.state)
    # A new observation gives a type to a record that had none.
    if "record_type" not in given and same_state and (seen.record_type or seen.observed_at == row.observed_at):
        row.record_type = seen.record_type or None  # type: ignore[assignment]
    if isinstance(row, PolicyIn):
        return
    step = _as_stored(row.next_review_step, seen.next_step) if "next_review_step" in given else seen.next_step
    row.next_review_step = step or None
    # When one stage began says nothing of another.
    if same_state:
        since = row.stage_recorded_at if "stage_recorded_at" in given else seen.state_since
        row.stage_recorded_at = _as_stored(since, seen.state_since)


def _as_stored(given: Any, stored: Any) -> Any:
    """The stored value, if the given one is how a spreadsheet would hold it."""
    written = " ".join(stored.split()) if isinstance(stored, str) else _to_the_second(stored)
    return stored if given == written else given


def _to_the_second(moment: datetime | None) -> datetime | None:
    return moment and moment.replace(microsecond=0)
