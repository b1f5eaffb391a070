"""The fallback, for a caller that expects JSON."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from guards import BadInputError, parse_json

Place = tuple[Any, ...]


def object_in(reply: str) -> dict[str, Any] | None:
    try:
        value = parse_json(reply)
    except BadInputError:
        return None
    return value if isinstance(value, dict) else None


def fallback_in_the_shape_of(blocked: dict[str, Any], fallback: str, *, passes: Callable[[str], bool]) -> str:
    """The fallback takes the place of the longest prose, and all other prose is emptied.

    Flags, numbers and single words stay, since the caller's schema may need them. If those break a rule by themselves,
    as `"covered": true` does, no true reply has this shape, and the result is empty.
    """
    strings = dict(_strings(blocked, ()))
    if not strings:
        return ""
    main = max(strings, key=lambda place: (_is_prose(strings[place]), len(strings[place])))
    emptied = {place: "" for place, text in strings.items() if place == main or _is_prose(text)}
    if not passes(json.dumps(_replaced(blocked, (), emptied), ensure_ascii=False)):
        return ""
    return json.dumps(_replaced(blocked, (), emptied | {main: fallback}), ensure_ascii=False)


def _is_prose(text: str) -> bool:
    return len(text.split()) > 1


def _strings(value: Any, place: Place) -> Iterator[tuple[Place, str]]:
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list):
        for name, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _strings(child, (*place, name))


def _replaced(value: Any, place: Place, texts: dict[Place, str]) -> Any:
    if isinstance(value, dict):
        return {name: _replaced(child, (*place, name), texts) for name, child in value.items()}
    if isinstance(value, list):
        return [_replaced(child, (*place, index), texts) for index, child in enumerate(value)]
    return texts.get(place, value)
