"""Read a CSV file."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING

import charset_normalizer

from harborconsole.imports.cells import Cell, Grid, text_cell
from harborconsole.imports.report import BadFileError

if TYPE_CHECKING:
    from _csv import Reader

_DELIMITERS = ",;\t|"
_OPENING_CHARACTERS = 50_000


def read_csv(content: bytes, *, likeness: Callable[[Sequence[Cell]], tuple[int, ...]]) -> Grid:
    """The right delimiter is the one that gives the row most like a header."""
    readings = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Text in another encoding is hardly ever valid UTF-8, however unusual its letters look.
    text = str(max(readings, key=lambda reading: "utf_8" in reading.could_be_from_charset, default=""))
    opening = _lines(text[:_OPENING_CHARACTERS])

    def best_header(delimiter: str) -> tuple[int, ...]:
        return max((likeness(row) for row in _reader(opening, delimiter)), default=())

    # With lines after the last, a quote that is left open there runs on like any other.
    return Grid(_rows(_lines(f"{text}\n\n\n"), max(_DELIMITERS, key=best_header)))


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _reader(lines: Sequence[str], delimiter: str, *, strict: bool = False) -> "Reader":
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _rows(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[Cell]]]:
    reader = _reader(lines, delimiter)
    for number in count(1):
        start = reader.line_num
        try:
            row = next(reader, None)
            if row is None:
                return
            if reader.line_num - start > 1:
                _require_closed_quotes(lines[start : reader.line_num], delimiter, width=len(row))
        except csv.Error as error:
            raise BadFileError(
                f'Row {number} opens a quote (") and does not close it, so the rows after it would be read as part of '
                "that cell. Close the quote or remove it. If the cell is meant to be so, save the file as XLSX."
            ) from error
        if any(cells := [text_cell(cell) for cell in row]):
            yield number, cells


def _require_closed_quotes(lines: list[str], delimiter: str, *, width: int) -> None:
    """A cell may hold line breaks. But a stray quote further down also closes one that was left open."""
    list(_reader([re.sub(r'" +', '"', line) for line in lines], delimiter, strict=True))
    if width > 1 and all(line.count(delimiter) >= width - 1 for line in lines if line.strip()):
        raise csv.Error("each line is a whole row")
