"""What an import does to the records, told by comparing them before and after it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import tzinfo
from typing import Any

from guards.phrasing import spoken
from harborconsole.core.batches import chunks
from harborconsole.imports.kinds import Sheet
from harborconsole.imports.tables import Row
from harborconsole.records.inputs import ClaimIn, PolicyIn
from harborconsole.records.models import Account, Claim, Policy

# For each record's number, its values by their column.
Snapshot = dict[str, dict[str, Any]]

_OBSERVED = {"observed_at": "current__observed_at", "observation": "current"}
_FIELDS: dict[type, dict[str, str]] = {
    Account: {"name": "name"},
    Policy: {
        "product": "product",
        "effective_from": "effective_from",
        "effective_to": "effective_to",
        "state": "current__state",
        **_OBSERVED,
    },
    Claim: {
        "loss": "loss",
        "stage": "current__state",
        "next_review_step": "current__next_step",
        "decision": "decision__reference",
        **_OBSERVED,
    },
}


def snapshot(sheet: Sheet, rows: Sequence[Any]) -> Snapshot:
    if not sheet.alters:
        return {}
    column, model = sheet.alters
    fields, real = _FIELDS[model], model.objects.filter(sandbox=False)
    return {
        number: dict(zip(fields, values, strict=True))
        for chunk in chunks(sorted({getattr(row, column) for row in rows}))
        for number, *values in real.filter(number__in=chunk).order_by("number").values_list("number", *fields.values())
    }


def count_changed(before: Snapshot, after: Snapshot) -> int:
    return sum(values != before.get(number) for number, values in after.items())


def replaced(before: Snapshot, after: Snapshot) -> Iterator[str]:
    for number, values in before.items():
        for column, old in values.items():
            if old and column not in _OBSERVED and (new := after[number][column]) != old:
                yield f"{number}, {column}: “{old}” is {f'replaced by “{new}”' if new else 'erased'}."


def surprises(rows: Mapping[Row, Any], before: Snapshot, after: Snapshot, zone: tzinfo) -> Iterator[str]:
    """Where a record does not end up as a reader of its row would expect."""
    observed = [row for row, values in rows.items() if isinstance(values, PolicyIn | ClaimIn) and values.observed_at]
    latest = {_number(rows[row]): row for row in sorted(observed, key=lambda row: rows[row].observed_at)}
    for number, row in latest.items():
        values, stored = rows[row], after[number]
        column = "stage" if "stage" in stored else "state"
        if values.observed_at < stored["observed_at"]:
            given, standing = (
                f"{at.astimezone(zone):%Y-%m-%d %H:%M:%S}" for at in (values.observed_at, stored["observed_at"])
            )
            yield (
                f"{row.place}: {number} stays {spoken(stored[column])}, as observed at {standing}. The row is older "
                f"({given}), so its {column} is kept as history. To correct the record, give the row the time "
                f"{standing} or a later one."
            )
        elif (
            stored.get("next_review_step")
            and "next_review_step" not in row.cells
            and stored[column] != before[number][column]
        ):
            yield (
                f"{row.place}: {number} changes its stage and keeps its next step, “{stored['next_review_step']}”. "
                "To change or erase that, add the column next_review_step."
            )


def _number(values: PolicyIn | ClaimIn) -> str:
    return values.claim_number if isinstance(values, ClaimIn) else values.policy_number
