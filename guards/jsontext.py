"""The one way in which the library parses JSON."""

import json
from typing import Any

from guards.errors import BadInputError
from guards.limits import MAX_NESTING


def parse_json(text: str | bytes) -> Any:
    try:
        value = json.loads(text)
    except RecursionError as error:
        raise too_deep() from error
    except ValueError as error:
        raise BadInputError(f"not valid JSON: {error}") from error
    require_shallow(value)
    return value


def require_shallow(value: object) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    raise too_deep()


def too_deep() -> BadInputError:
    return BadInputError(f"JSON is nested more than {MAX_NESTING} levels deep")
