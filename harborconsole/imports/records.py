"""Import a spreadsheet of records. A preview is the same import, rolled back, so the two cannot disagree."""

import re
from datetime import datetime, tzinfo
from typing import Any

from django.db import transaction
from pydantic import BaseModel, ValidationError

from harborconsole.core.batches import RowsRefusedError
from harborconsole.core.errors import RefusedError, refusal_from
from harborconsole.core.text import unstorable_fields
from harborconsole.imports.dates import date_order, parse_moment
from harborconsole.imports.kinds import SHEETS, Sheet
from harborconsole.imports.report import BadFileError, Progress, Report, require_small
from harborconsole.imports.tables import read_table
from harborconsole.records.writes import overwritten

_DAYS = ("effective_from", "effective_to")
_DATES = (*_DAYS, "observed_at", "stage_recorded_at", "decided_at")
# One comma or point may mark decimals, so "1,041" is refused.
_WHOLE_NUMBER = re.compile(r"(\d{1,19}|\d{1,3}(?:(?:[, ]\d{3}){2,6}| \d{3}))(?:[.,]00?)?")
_SAMPLE_ROWS = 5


def import_records(
    kind: str,
    content: bytes,
    *,
    order: str = "",
    zone: tzinfo,
    apply: bool,
    by: object,
    now: datetime,
    progress: Progress,
) -> Report:
    require_small(len(content))
    sheet = SHEETS[kind]
    table = read_table(content, required=sheet.required, columns=sheet.row.model_fields)
    if not table:
        raise BadFileError("The file has a header and no rows.")
    order = order or date_order((number, cells.get(name)) for number, cells in table for name in _DATES)
    rows: dict[int, BaseModel] = {}
    problems: dict[int, RefusedError] = {}
    for position, (number, cells) in enumerate(table, 1):
        try:
            rows[number] = _row(sheet, cells, order, zone)
        except RefusedError as error:
            problems[number] = error
        if position % 1000 == 0 or position == len(table):
            progress(position, len(table))
    valid = list(rows.values())
    report = Report(total=len(table), replaced=list(overwritten(valid)), sample=_sample(sheet, valid))
    try:
        with transaction.atomic():
            report.added = sheet.save(valid, by=by, now=now)
            transaction.set_rollback(bool(problems) or not apply)
    except RowsRefusedError as refused:
        numbers = list(rows)
        problems |= {numbers[index]: error for index, error in refused.problems.items()}
    report.problems = [f"Row {number}, {problems[number]}" for number in sorted(problems)]
    return report


def _row(sheet: Sheet, cells: dict[str, Any], order: str, zone: tzinfo) -> BaseModel:
    values = {name: cell for name, cell in cells.items() if cell is not None}
    for name in unstorable_fields(values):
        raise RefusedError(name, "holds a NUL character.")
    for name in values.keys() & _DATES:
        try:
            moment = parse_moment(values[name], order=order, zone=zone)
        except ValueError as error:
            raise RefusedError(name, str(error)) from error
        values[name] = moment.date() if name in _DAYS else moment
    if whole := _WHOLE_NUMBER.fullmatch(str(values.get("revision"))):
        values["revision"] = int(re.sub(r"\D", "", whole[1]))
    if "revision" in values and isinstance(values.get("source"), str):
        values["source"] = values["source"].lower()
    try:
        return sheet.row.model_validate(values)
    except ValidationError as error:
        refusal = refusal_from(error)
        given = f" (the cell holds “{cells[refusal.field]}”)" if cells.get(refusal.field) else ""
        raise RefusedError(refusal.field or "the row", f"{refusal.message}{given}") from error


def _sample(sheet: Sheet, rows: list[BaseModel]) -> list[list[str]]:
    shown = (row.model_dump(mode="json") for row in rows[:_SAMPLE_ROWS])
    return [
        list(sheet.example),
        *(["" if row[name] is None else str(row[name]) for name in sheet.example] for row in shown),
    ]
