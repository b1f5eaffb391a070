"""The faults that only the records can show. They are looked for even in a row that has others."""

from collections.abc import Iterator, Sequence

from harborconsole.imports.kinds import Sheet
from harborconsole.imports.rows import EMPTY
from harborconsole.imports.tables import Row
from harborconsole.records.lookup import by_number


def reference_faults(sheet: Sheet, rows: Sequence[Row]) -> Iterator[tuple[Row, str, str]]:
    """Each with its row and its column."""
    for column, model in sheet.refers_to.items():
        numbers = _numbers(rows, column)
        stored = by_number(model.objects.only("number"), numbers.values())
        yield from ((row, column, f"{one} is not on record.") for row, one in numbers.items() if one not in stored)
    if sheet.describes and "observed_at" in sheet.may_be_blank:
        # A record that came with no time is exported with none. Any other row needs one.
        untimed = [row for row in rows if row.cells["observed_at"] is None]
        numbers = _numbers(untimed, sheet.key)
        stored = by_number(sheet.describes.objects.filter(current__observed_at=None), numbers.values())
        yield from ((row, "observed_at", EMPTY) for row in untimed if numbers.get(row) not in stored)


def _numbers(rows: Sequence[Row], column: str) -> dict[Row, str]:
    cells = ((row, row.cells.get(column)) for row in rows)
    return {row: cell.upper() for row, cell in cells if isinstance(cell, str) and cell.isprintable()}
