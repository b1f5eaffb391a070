"""What a CSV file and a workbook both come down to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from openpyxl.utils.datetime import WINDOWS_EPOCH

# What a spreadsheet shows, and writes to CSV, in place of a value.
_ERROR = re.compile(r"#(N/A|[A-Z][A-Z/_0]+[!?]|#{2,})")
# An export, the console's own included, writes it so that a spreadsheet does not run the text as a formula.
_FORMULA_GUARD = re.compile(r"^'(?=\s*[-=+@\uff1d\uff0b\uff0d\uff20])")
# ="00123" is how an export keeps a spreadsheet from dropping the zeros.
_TEXT_FORMULA = re.compile(r'^="([^"]*)"$')


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A cell that is not blank, and has no value. It is a fault only in a column that is imported."""

    why: str


Cell = str | date | Unreadable | None


@dataclass(frozen=True, slots=True)
class Grid:
    """The filled rows of one sheet, each with the number that a spreadsheet shows beside it."""

    rows: Iterable[tuple[int, Sequence[Cell]]]
    # A CSV file's one sheet has none.
    name: str = ""
    is_hidden: bool = False
    # The day from which its dates are counted, where they are stored as numbers.
    epoch: datetime = WINDOWS_EPOCH


def text_cell(written: str) -> Cell:
    text = " ".join(_FORMULA_GUARD.sub("", _TEXT_FORMULA.sub(r"\1", written.strip())).split())
    return error_cell(text) if _ERROR.fullmatch(text) else text or None


def error_cell(shown: str) -> Unreadable:
    return Unreadable(f"The cell shows the error {shown}. Put its value there, or empty it.")
