"""The paths that a tool's sample results have, for a person to pick from."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from guards.profile.paths import Paths, TooMuchWorkError
from guards.records.encodings import Damaged, decoded

# A result, and the arguments of its call.
Sample = tuple[Any, Any]

_DEEPEST_CONTAINER, _DEEPEST_LEAF = 3, 4
_MOST_CONTAINERS, _MOST_LEAVES, _MOST_OBJECTS, _MOST_WORDS = 30, 120, 200, 40


@dataclass(frozen=True, slots=True)
class Leaf:
    path: str
    example: Any


def _step(path: str, key: str) -> str:
    name = key if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", key) else json.dumps(key)
    return name if path == "@" else f"{path}.{name}"


def _values(samples: Sequence[Sample]) -> Iterator[Sample]:
    for result, arguments in samples:
        yield from (
            (value, next(decoded(arguments), None)) for value in decoded(result) if not isinstance(value, Damaged)
        )


def containers(samples: Sequence[Sample]) -> list[str]:
    """The paths that give an object or a list of them, outermost first."""
    found = dict.fromkeys(path for value, _ in _values(samples) for path in _containers(value, "@", _DEEPEST_CONTAINER))
    return sorted({"@": None} | found, key=lambda path: (path != "@", path.count(".")))[:_MOST_CONTAINERS]


def _containers(value: Any, path: str, depth: int) -> Iterator[str]:
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        value, inner = value[0], "[]" if path == "@" else f"{path}[]"
    elif isinstance(value, Mapping):
        inner = path
    else:
        return
    yield inner if "[]" in path else path
    for key, child in value.items() if depth else ():
        yield from _containers(child, _step(inner, key), depth - 1)


def _objects(samples: Sequence[Sample], each: str) -> list[tuple[Any, Paths, Any]]:
    found = []
    for value, arguments in _values(samples):
        paths = Paths(value, arguments)
        with suppress(TooMuchWorkError):
            given = paths.find(each, value)
            found += [
                (one, paths, arguments) for one in (given if isinstance(given, list) else [given]) if one is not None
            ]
    return found[:_MOST_OBJECTS]


def leaves(samples: Sequence[Sample], each: str) -> list[Leaf]:
    """The values within the objects that `each` gives, and then the call's arguments."""
    found: dict[str, Any] = {}
    objects = _objects(samples, each)
    starts = [*((one, "@") for one, _, _ in objects), *((arguments, "arguments()") for _, _, arguments in objects)]
    for start, path in starts:
        for leaf in _leaves(start, path, _DEEPEST_LEAF):
            found.setdefault(leaf.path, leaf.example)
    return [Leaf(*one) for one in found.items()][:_MOST_LEAVES]


def _leaves(value: Any, path: str, depth: int) -> Iterator[Leaf]:
    if isinstance(value, Mapping):
        for key, child in value.items() if depth else ():
            yield from _leaves(child, _step(path, key), depth - 1)
    elif value not in (None, "", []):
        yield Leaf(path, value)


def words_at(samples: Sequence[Sample], each: str, path: str) -> list[str]:
    """The values that a field has been seen to have, the commonest first."""
    seen = Counter[str]()
    for one, paths, _ in _objects(samples, each):
        with suppress(TooMuchWorkError):
            if isinstance(value := paths.find(path, one), str | int) and value != "":
                seen[str(value)] += 1
    return [word for word, _ in seen.most_common(_MOST_WORDS)]
