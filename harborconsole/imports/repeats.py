"""Rows of one file that bear the same number."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pydantic import BaseModel

from harborconsole.imports.kinds import Sheet
from harborconsole.imports.tables import Row
from harborconsole.records.inputs import ClaimObservationIn, PolicyObservationIn

# Rows that differ only in these, at different times, are one record's history.
_OBSERVED = {*PolicyObservationIn.model_fields, *ClaimObservationIn.model_fields}


@dataclass(frozen=True, slots=True)
class Repeat:
    row: Row
    message: str
    is_fault: bool


def repeats(sheet: Sheet, rows: Mapping[Row, BaseModel]) -> Iterator[Repeat]:
    if not sheet.key:
        return
    first: dict[str, Row] = {}
    first_at_that_time: dict[tuple[str, object], Row] = {}
    for row, values in rows.items():
        number = getattr(values, sheet.key)
        simultaneous = first_at_that_time.setdefault((number, getattr(values, "observed_at", None)), row)
        earliest = first.setdefault(number, row)
        earlier = earliest if simultaneous is row else simultaneous
        if earlier is row:
            continue
        differences = [name for name, value in values if value != getattr(rows[earlier], name)]
        if simultaneous is row:
            differences = [name for name in differences if name not in _OBSERVED]
        also = f"{earlier.place} has {number} too"
        if differences:
            yield Repeat(row, f"{also}, with another {' and '.join(differences)}. Keep one, or mend its number.", True)
        elif simultaneous is row:
            yield Repeat(row, f"{also}, at another time. Both are kept, and the later one stands.", False)
        else:
            yield Repeat(row, f"{also}, and says the same. It is imported once.", False)
