"""Read an XLSX workbook as its sheets are shown."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from harborconsole.imports.cells import Cell, Grid, Unreadable, error_cell, text_cell
from harborconsole.imports.number_formats import as_shown
from harborconsole.imports.report import MAX_UNPACKED_BYTES, BadFileError

_SAVE_AGAIN = "Save it as XLSX or CSV."
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OTHER_ARCHIVES = {
    "content.xml": "an OpenDocument file",
    "xl/workbook.bin": "a binary workbook (.xlsb)",
    "Index/Document.iwa": "a Numbers file",
}
_MOST_COLUMNS = 1000
_EXACT_BELOW = 10**15


def is_workbook(content: bytes) -> bool:
    """Raises for the spreadsheets that are neither XLSX nor CSV, whatever they are named."""
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise BadFileError("The workbook needs a password. Save a copy without one.")
        raise BadFileError(f"The file is in the old Excel format (.xls), which cannot be imported. {_SAVE_AGAIN}")
    if content[:200].lstrip(b"\xef\xbb\xbf \r\n").lower().startswith((b"<?xml", b"<!doctype", b"<html", b"<table")):
        raise BadFileError(f"The file is a web page or XML, as some systems write under the name .xls. {_SAVE_AGAIN}")
    return content.startswith(b"PK\x03\x04")


def read_workbook(content: bytes) -> list[Grid]:
    try:
        _require_xlsx(zipfile.ZipFile(io.BytesIO(content)))
        # It warns of each feature that it would lose in saving the workbook.
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only, keep_links=False)
                for data_only in (True, False)
            )
    except BadFileError:
        raise
    except Exception as error:  # The zip and XML readers raise errors of many types on damaged input.
        raise _damaged(error) from error
    return [
        Grid(_rows(sheet, formulas[sheet.title]), sheet.title, sheet.sheet_state != "visible", values.epoch)
        for sheet in values.worksheets
    ]


def _require_xlsx(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise BadFileError("The workbook is too large once unpacked. Split it, and import each part.")
    for part, kind in _OTHER_ARCHIVES.items():
        if part in archive.namelist():
            raise BadFileError(f"The file is {kind}, which cannot be imported. {_SAVE_AGAIN}")
    if "[Content_Types].xml" not in archive.namelist():
        raise BadFileError("The file is a zip archive, not a workbook. Unpack it, and import the files one by one.")


def _damaged(error: Exception) -> BadFileError:
    return BadFileError(f"The file cannot be read as XLSX: {error}. Open it in a spreadsheet, and save it again.")


def _rows(values: Any, formulas: Any) -> Iterator[tuple[int, list[Cell]]]:
    # Some programs state a size that is too small, and the rows beyond it would be lost.
    values.reset_dimensions()
    formulas.reset_dimensions()
    # openpyxl gives a cell's formula or its result, never both. The results are read only as far as they are needed.
    results = enumerate(values.rows, 1)
    try:
        for number, written in enumerate(formulas.rows, 1):
            if any(cell.value is not None for cell in written[_MOST_COLUMNS:]):
                raise BadFileError(f"Row {number} of “{values.title}” has more than {_MOST_COLUMNS:,} columns.")
            shown = written = written[:_MOST_COLUMNS]
            if any(cell.data_type == "f" for cell in written):
                shown = next(row for reached, row in results if reached == number)
            if any(cells := list(map(_cell, shown, written))):
                yield number, cells
    except BadFileError:
        raise
    except Exception as error:  # As above: a sheet is parsed only as its rows are asked for.
        raise _damaged(error) from error


def _cell(cell: Any, written: Any) -> Cell:
    match cell.value:
        # A formula whose result is empty text has the type "str".
        case None if written.data_type == "f" and cell.data_type != "str":
            return Unreadable("The cell's formula was never worked out. Open the workbook, and save it again.")
        case None | date():
            return cell.value
        case str() if cell.data_type == "e":
            return error_cell(cell.value)
        case bool():
            return str(cell.value).upper()
        case int() | float() if abs(cell.value) >= _EXACT_BELOW:
            return Unreadable("A spreadsheet rounds a number of more than 15 digits. Enter it again as text.")
        case int() | float():
            return text_cell(as_shown(cell.value, cell.number_format))
    return text_cell(unescape(str(cell.value)))
