"""What an import found."""

from collections.abc import Callable
from dataclasses import dataclass, field

Progress = Callable[[int, int], object]
MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_ROWS = 50_000


class BadFileError(Exception):
    """The file as a whole cannot be read."""


class AmbiguousDatesError(BadFileError):
    pass


class UnmatchedColumnsError(BadFileError):
    """`columns` is as in a report, so that a person can match the rest."""

    def __init__(self, message: str, columns: dict[str, str]) -> None:
        super().__init__(message)
        self.columns = columns


@dataclass
class Report:
    total: int = 0
    added: int = 0
    problems: list[str] = field(default_factory=list)
    # Each stored value that a row overwrites.
    replaced: list[str] = field(default_factory=list)
    # What was left out of the file, or will not have the effect that its author may expect.
    notes: list[str] = field(default_factory=list)
    # The headings and the first rows, as they were understood.
    sample: list[list[str]] = field(default_factory=list)
    # Each heading of the file, and the column that it was read as, if any.
    columns: dict[str, str] = field(default_factory=dict)
    # For each column, the file's words that are not the console's own, and what they were read as, if anything.
    words: dict[str, dict[str, str]] = field(default_factory=dict)


def require_small(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadFileError(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB. Split it, and import each part.")


def too_many_rows() -> BadFileError:
    return BadFileError(f"The file has more than {MAX_ROWS:,} rows. Split it, and import each part.")
