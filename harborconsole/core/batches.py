"""Many rows at once: each bad one is named, and none is written unless all are good."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from harborconsole.core.errors import RefusedError

T = TypeVar("T")

# SQLite keeps no line of waiting writers. One that has waited for a short transaction tries again within 50 ms.
_PAUSE_SECONDS = 0.06


class RowsRefusedError(RefusedError):
    def __init__(self, problems: dict[int, RefusedError]) -> None:
        first = next(iter(problems.values()))
        super().__init__(first.field, first.message)
        self.problems = problems


def check_each(rows: Sequence[T], check: Callable[[T], object]) -> None:
    problems = {}
    for index, row in enumerate(rows):
        try:
            check(row)
        except RefusedError as error:
            problems[index] = error
    if problems:
        raise RowsRefusedError(problems)


def chunks(values: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """The default size fits every database's limit on the parameters of one query."""
    iterator = iter(values)
    while chunk := list(islice(iterator, size)):
        yield chunk


def let_others_write() -> None:
    """Between the transactions of a long job."""
    time.sleep(_PAUSE_SECONDS)
