"""Import a spreadsheet of records. A preview is the same import, rolled back, so the two cannot disagree."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import AbstractContextManager
from datetime import datetime, tzinfo
from itertools import chain

from django.apps import apps
from django.db import transaction
from pydantic import BaseModel

from harborconsole.audit.models import Event
from harborconsole.core.batches import RowsRefusedError
from harborconsole.core.rehearsals import rehearsal
from harborconsole.imports import effects
from harborconsole.imports.carrying import carry_over
from harborconsole.imports.columns import Columns
from harborconsole.imports.dates import date_order
from harborconsole.imports.kinds import SHEETS, Sheet
from harborconsole.imports.references import reference_faults
from harborconsole.imports.repeats import repeats
from harborconsole.imports.report import Progress, Report, require_small
from harborconsole.imports.rows import DATES, Faults, RowReader
from harborconsole.imports.tables import Row, read_table
from harborconsole.imports.words import Words

_SAMPLE_ROWS = 5


def import_records(
    kind: str,
    content: bytes,
    *,
    order: str = "",
    columns: Mapping[str, str] | None = None,
    words: Mapping[str, str] | None = None,
    zone: tzinfo,
    apply: bool,
    by: object,
    now: datetime,
    progress: Progress,
) -> Report:
    """`columns` and `words` say what a person has matched the file's headings and words to."""
    require_small(len(content))
    sheet = SHEETS[kind]
    table = read_table(content, Columns(sheet, columns or {}))
    order = order or date_order((row.place, row.cells.get(name)) for row in table.rows for name in DATES)
    reader = RowReader(sheet=sheet, words=Words(sheet.words(), words or {}), order=order, zone=zone, now=now)
    rows, faults = _read(reader, table.rows, progress)
    report = Report(
        total=len(table.rows),
        notes=[*table.notes, *reader.words.notes()],
        columns=table.columns,
        words=reader.words.met,
    )
    for repeat in repeats(sheet, rows):
        if repeat.is_fault:
            faults[repeat.row][sheet.key] = repeat.message
        else:
            report.notes.append(f"{repeat.row.place}: {repeat.message}")
    rows = {row: values for row, values in rows.items() if row not in faults}
    try:
        with transaction.atomic() if apply and not faults else _rehearsal(sheet):
            _save(sheet, rows, report, zone=zone, by=by, now=now)
    except RowsRefusedError as refused:
        in_order = list(rows)
        faults |= {in_order[index]: {error.field: error.message} for index, error in refused.problems.items()}
    report.sample = _sample(sheet, list(rows.values())[:_SAMPLE_ROWS])
    report.problems = [
        f"{row.place}, {column}: {fault}" for row in table.rows for column, fault in faults.get(row, {}).items()
    ]
    return report


def _rehearsal(sheet: Sheet) -> AbstractContextManager[None]:
    written = chain.from_iterable(apps.get_app_config(name).get_models() for name in sheet.writes_to)
    return rehearsal(copied=written, emptied=[Event])


def _read(reader: RowReader, rows: list[Row], progress: Progress) -> tuple[dict[Row, BaseModel], dict[Row, Faults]]:
    read, faults = dict[Row, BaseModel](), defaultdict[Row, Faults](dict)
    for position, row in enumerate(rows, 1):
        values, found = reader.read(row)
        if found:
            faults[row] = found
        elif values:
            read[row] = values
        if position % 1000 == 0 or position == len(rows):
            progress(position, len(rows))
    for row, column, fault in reference_faults(reader.sheet, rows):
        faults[row].setdefault(column, fault)
    return read, faults


def _save(sheet: Sheet, rows: dict[Row, BaseModel], report: Report, *, zone: tzinfo, by: object, now: datetime) -> None:
    values = list(rows.values())
    carry_over(sheet, values)
    before = effects.snapshot(sheet, values)
    saved = sheet.save(values, by=by, now=now)
    after = effects.snapshot(sheet, values)
    # A row that only adds to a record's history has not changed the record.
    report.added = effects.count_changed(before, after) if sheet.describes else saved
    report.replaced = list(effects.replaced(before, after))
    report.notes += effects.surprises(rows, before, after, zone)


def _sample(sheet: Sheet, rows: list[BaseModel]) -> list[list[str]]:
    shown = (row.model_dump(mode="json") for row in rows)
    return [list(sheet.example), *([_shown(row[name]) for name in sheet.example] for row in shown)]


def _shown(value: object) -> str:
    return "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)
