"""Find the table in a CSV or XLSX file."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from harborconsole.imports.report import BadFileError

MAX_ROWS = 50_000
_MAX_UNPACKED_BYTES = 200 * 1024 * 1024
_ROWS_ABOVE_THE_HEADER = 30
_OTHER_NAMES = {
    "account_number": "account",
    "account_no": "account",
    "policy": "policy_number",
    "policy_no": "policy_number",
    "claim_no": "claim_number",
    "claim": "claim_number",
    "customer_name": "name",
    "next_step": "next_review_step",
}

Grid = Iterable[Sequence[Any]]


def read_table(content: bytes, *, required: Sequence[str], columns: Iterable[str]) -> list[tuple[int, dict[str, Any]]]:
    """Each filled row below the header, with its row number. A blank cell is None."""
    nearest: set[str] = set()
    try:
        for grid in _worksheets(content) if content.startswith(b"PK") else _readings(content):
            rows = enumerate(grid, 1)
            for _, cells in islice(rows, _ROWS_ABOVE_THE_HEADER):
                header = [_column(cell) for cell in cells]
                if set(required) <= set(header):
                    return list(_rows(rows, header, set(columns)))
                nearest = max(nearest, set(required) & set(header), key=len)
    except (CalamineError, zipfile.BadZipFile, csv.Error) as error:
        raise BadFileError(f"The file cannot be read as CSV or XLSX: {error}.") from error
    raise BadFileError(
        f"No header row has the column {', '.join(name for name in required if name not in nearest)}. "
        "The template shows the columns."
    )


def _worksheets(content: bytes) -> Iterator[Grid]:
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MAX_UNPACKED_BYTES:
        raise BadFileError("The workbook is too large once unpacked. Split it, and import each part.")
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for name in workbook.sheet_names:
        yield workbook.get_sheet_by_name(name).to_python(
            skip_empty_area=False, nrows=2 * MAX_ROWS + _ROWS_ABOVE_THE_HEADER
        )


def _readings(content: bytes) -> Iterator[Grid]:
    """The right delimiter is the one under which the header appears."""
    text = str(
        charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best() or ""
    )
    return (
        csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True) for delimiter in ",;\t|"
    )


def _column(cell: object) -> str:
    name = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(cell)).lower()).strip("_")
    return _OTHER_NAMES.get(name, name)


def _rows(
    rows: Iterator[tuple[int, Sequence[Any]]], header: list[str], columns: set[str]
) -> Iterator[tuple[int, dict[str, Any]]]:
    if twice := [name for name in columns if header.count(name) > 1]:
        raise BadFileError(f"The header has the column {twice[0]} twice.")
    for number, cells in rows:
        values = [_cell(cell) for cell in cells]
        if all(value is None for value in values) or [_column(cell) for cell in cells] == header:
            continue
        if number > MAX_ROWS + _ROWS_ABOVE_THE_HEADER:
            raise BadFileError(f"The file has more than {MAX_ROWS:,} rows. Split it, and import each part.")
        if any(value is not None for value in values[len(header) :]):
            raise BadFileError(
                f"Row {number} has more cells than the header. Is there a delimiter in a value that is not quoted?"
            )
        yield number, {name: value for name, value in zip(header, values, strict=False) if name in columns}


def _cell(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer():
        # Beyond 2**53 a spreadsheet has already rounded it, so it stays a float and is refused.
        return str(int(cell)) if abs(cell) < 2**53 else cell
    if isinstance(cell, int) and not isinstance(cell, bool):
        return str(cell)
    return " ".join(cell.split()) or None if isinstance(cell, str) else cell
