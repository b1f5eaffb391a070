"""What an import found."""

from collections.abc import Callable
from dataclasses import dataclass, field

Progress = Callable[[int, int], object]
MAX_FILE_BYTES = 20 * 1024 * 1024


class BadFileError(Exception):
    """The file as a whole cannot be read."""


class AmbiguousDatesError(BadFileError):
    pass


@dataclass
class Report:
    total: int = 0
    added: int = 0
    problems: list[str] = field(default_factory=list)
    # Each stored value that a row overwrites.
    replaced: list[str] = field(default_factory=list)
    # The headings and the first rows, as they were understood.
    sample: list[list[str]] = field(default_factory=list)


def require_small(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadFileError(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB. Split it, and import each part.")
