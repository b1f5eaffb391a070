"""Text that every database can store."""

import re
import secrets
from collections.abc import Iterator

from harborconsole.core.errors import RefusedError

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """The same length as the text, so that offsets into it still hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def unstorable_fields(value: object, path: tuple[object, ...] = ()) -> Iterator[str]:
    """The paths at which a JSON value holds a NUL or a lone surrogate."""
    if isinstance(value, str) and _UNSTORABLE.search(value):
        yield storable(".".join(map(str, path)))
    elif isinstance(value, dict | list):
        for name, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from unstorable_fields(name, path)
            yield from unstorable_fields(child, (*path, name))


def holds_unstorable(value: object) -> bool:
    return next(unstorable_fields(value), None) is not None


def require_storable(value: object) -> None:
    for field in unstorable_fields(value):
        raise RefusedError(field or "body", "Holds a NUL or half of a character (a lone surrogate).")


def new_reference(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(5).upper()}"
