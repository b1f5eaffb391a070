"""Turn the cells of one row into what its service takes, or name each of its faults."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from typing import Any

from pydantic import BaseModel, ValidationError

from harborconsole.core.errors import RefusedError
from harborconsole.core.text import holds_unstorable
from harborconsole.imports.cells import Unreadable
from harborconsole.imports.dates import parse_moment
from harborconsole.imports.kinds import Sheet
from harborconsole.imports.numbers import amount, whole_number
from harborconsole.imports.tables import Row
from harborconsole.imports.words import Words
from harborconsole.records.inputs import require_past

_DAYS = ("effective_from", "effective_to")
DATES = (*_DAYS, "observed_at", "stage_recorded_at", "decided_at")
_NUMBERS: dict[str, Callable[[str], object]] = {"revision": whole_number, "deductible": amount, "limit": amount}
EMPTY = "The cell is empty."

# For each column of a row, what is wrong with it.
Faults = dict[str, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class RowReader:
    sheet: Sheet
    words: Words
    order: str
    zone: tzinfo
    now: datetime

    def read(self, row: Row) -> tuple[BaseModel | None, Faults]:
        values: dict[str, Any] = {}
        faults: Faults = {}
        for column, cell in row.cells.items():
            try:
                if cell is not None:
                    values[column] = self._value(column, cell, row.epoch)
                elif column in self.sheet.may_be_blank:
                    values[column] = None
            except ValueError as error:
                faults[column] = str(error)
            except RefusedError as refusal:
                faults[column] = refusal.message
        try:
            return self.sheet.row.model_validate(values), faults
        except ValidationError as invalid:
            for fault in invalid.errors():
                column = str(fault["loc"][0]) if fault["loc"] else "the row"
                given = f" (the cell holds “{row.cells[column]}”)" if row.cells.get(column) else ""
                message = f"{fault['msg'].removeprefix('Value error, ')}{given}"
                faults.setdefault(column, EMPTY if fault["type"] == "missing" else message)
            return None, faults

    def _value(self, column: str, cell: str | date | Unreadable, epoch: datetime) -> object:
        if isinstance(cell, Unreadable):
            raise ValueError(cell.why)
        if holds_unstorable(cell):
            raise ValueError("holds a NUL character.")
        if column in DATES:
            moment = parse_moment(cell, order=self.order, zone=self.zone, epoch=epoch)
            if column in _DAYS:
                return moment.date()
            require_past(column, moment, self.now)
            return moment
        if isinstance(cell, date):
            raise ValueError(f"The spreadsheet has made it a date, {cell:%Y-%m-%d}. Enter it again as text.")
        if column in self.words.own:
            return self.words.read(column, cell)
        return _NUMBERS[column](cell) if column in _NUMBERS else cell
