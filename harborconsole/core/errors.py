"""Why a write was refused. The API and the pages both show these to the person who asked."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError


class RefusedError(Exception):
    status = 422
    headers: dict[str, str] = {}

    def __init__(self, field: str, message: str) -> None:
        super().__init__(f"{field}: {message}")
        self.field = field
        self.message = message


class ConflictError(RefusedError):
    status = 409


class TooLargeError(RefusedError):
    status = 413


class FileStoreError(Exception):
    """The folder or the bucket could not be read or written."""


@contextmanager
def using_file_store() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A folder raises OSError, and each other storage backend its own errors.
        raise FileStoreError from error


def refusal_from(error: ValidationError, *within: str) -> RefusedError:
    first = error.errors()[0]
    return RefusedError(".".join(map(str, (*within, *first["loc"]))), first["msg"].removeprefix("Value error, "))
