"""Many rows at once: each bad one is named, and none is written unless all are good."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from harborconsole.core.errors import RefusedError

T = TypeVar("T")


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
