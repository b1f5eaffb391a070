"""Find the rows in a CSV or XLSX file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, islice

from openpyxl.utils import get_column_letter

from harborconsole.imports.cells import Cell, Grid
from harborconsole.imports.columns import Columns
from harborconsole.imports.delimited import read_csv
from harborconsole.imports.report import MAX_ROWS, BadFileError, UnmatchedColumnsError, too_many_rows
from harborconsole.imports.workbooks import is_workbook, read_workbook

_ROWS_ABOVE_THE_HEADER = 30


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    # As in "Row 4", or "Row 4 of “North”".
    place: str
    # A column that the file lacks is not here, and a blank cell is None.
    cells: dict[str, Cell]
    epoch: datetime


@dataclass
class Table:
    rows: list[Row] = field(default_factory=list)
    # Each heading, and the column that it is read as, if any.
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_table(content: bytes, columns: Columns) -> Table:
    """The rows of every visible sheet that has the header."""
    grids = read_workbook(content) if is_workbook(content) else [read_csv(content, likeness=columns.likeness)]
    table, headers = Table(), list[Sequence[Cell]]()
    for grid in grids:
        if grid.is_hidden:
            table.notes.append(f"The sheet “{grid.name}” is left out, since it is hidden.")
            continue
        header, below = _split_at_header(grid, columns)
        headers.append(header)
        if not (missing := columns.missing(header)):
            _read_sheet(table, grid, header, below, columns)
        elif header and grid.name:
            table.notes.append(f"The sheet “{grid.name}” is left out, since it has no column {', '.join(missing)}.")
    nearest = max(headers, key=columns.likeness, default=[])
    if missing := columns.missing(nearest):
        message = f"No header row has the column {', '.join(missing)}. The template shows the columns."
        raise UnmatchedColumnsError(" ".join([message, *table.notes]), _matched(nearest, columns))
    if not table.rows:
        raise BadFileError(" ".join(["The file has a header and no rows.", *table.notes]))
    if ignored := [f"“{heading}”" for heading, column in table.columns.items() if not column]:
        table.notes.append(f"These columns are ignored: {', '.join(ignored)}.")
    return table


def _split_at_header(grid: Grid, columns: Columns) -> tuple[Sequence[Cell], Iterator[tuple[int, Sequence[Cell]]]]:
    rows = iter(grid.rows)
    opening = list(islice(rows, _ROWS_ABOVE_THE_HEADER))
    if not opening:
        return [], rows
    position = max(range(len(opening)), key=lambda position: columns.likeness(opening[position][1]))
    return opening[position][1], chain(opening[position + 1 :], rows)


def _matched(header: Sequence[Cell], columns: Columns) -> dict[str, str]:
    return {
        heading: column
        for heading, column in zip(header, columns.under(header), strict=True)
        if isinstance(heading, str)
    }


def _read_sheet(
    table: Table, grid: Grid, header: Sequence[Cell], below: Iterator[tuple[int, Sequence[Cell]]], columns: Columns
) -> None:
    names, before = columns.under(header), len(table.rows)
    table.columns |= _matched(header, columns)
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise UnmatchedColumnsError(f"The header has the column {twice[0]} twice.", table.columns)
    of_sheet, headed = f" of “{grid.name}”" if grid.name else "", {at for at, cell in enumerate(header) if cell}
    unheaded: set[int] = set()
    for number, cells in below:
        # A report repeats its header on each page.
        if cells == header or columns.is_header(cells):
            if columns.under(cells) != names:
                raise BadFileError(f"Row {number}{of_sheet} is a second header, with other columns. Import it apart.")
            continue
        if len(table.rows) == MAX_ROWS:
            raise too_many_rows()
        if not grid.name and any(cells[len(header) :]):
            raise BadFileError(
                f"Row {number} has more cells than the header. Is there a delimiter in a value that is not quoted?"
            )
        unheaded |= {at for at, cell in enumerate(cells) if cell} - headed
        # A row may stop at its last filled cell.
        named = {name: cells[at] if at < len(cells) else None for at, name in enumerate(names) if name}
        table.rows.append(Row(f"Row {number}{of_sheet}", named, grid.epoch))
    if grid.name:
        count = len(table.rows) - before
        table.notes.append(f"The sheet “{grid.name}” gives {count:,} {'row' if count == 1 else 'rows'}.")
    table.notes += [
        f"Column {get_column_letter(at + 1)}{of_sheet} is ignored, since it has no heading." for at in sorted(unheaded)
    ]
