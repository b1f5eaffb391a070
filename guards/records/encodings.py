"""Undo whatever a tool's result was encoded in: JSON text, a Python `repr`, text blocks or MCP."""

import ast
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from guards.errors import BadInputError
from guards.jsontext import parse_json, require_shallow

_TEXT_BLOCKS = ("text", "input_text", "output_text")
_BLOCKS = (*_TEXT_BLOCKS, "resource", "resource_link", "json", "image", "audio", "input_image", "input_file")
# Python's parser takes far more memory than its input.
_LONGEST_REPR = 200_000


@dataclass(frozen=True, slots=True)
class Call:
    """The call that a result answers, and when the result arrived."""

    tool: str
    arguments: Any
    at: datetime | None


@dataclass(frozen=True, slots=True)
class Damaged:
    """Text that opens as an object, and cannot be parsed."""

    text: str


def decoded(result: Any) -> Iterator[Any]:
    """The values in a result, as the tool returned them. A result that is flagged as an error holds none."""
    if hasattr(result, "model_dump"):
        result = result.model_dump(mode="json", by_alias=True)
    require_shallow(result)
    match result:
        case None | {"isError": True} | {"is_error": True}:
            return
        case str() | bytes():
            yield from _parsed(result.decode(errors="replace") if isinstance(result, bytes) else result)
        case {"structuredContent": dict() as inner} | {"structured_content": dict() as inner}:
            yield inner
        case {"content": [_, *_] as blocks} | ([_, *_] as blocks) if all(map(_is_block, blocks)):
            for block in blocks:
                yield from decoded(block)
        case {"type": kind} if kind in _BLOCKS and len(result.keys() - {"annotations", "_meta", "cache_control"}) == 2:
            resource = result.get("resource")
            yield from decoded((resource if isinstance(resource, Mapping) else result).get("text", result.get("json")))
        case {"type": kind, "text": str() as text} if kind in _TEXT_BLOCKS:
            yield from decoded(text)
        case _:
            yield result


def _is_block(value: Any) -> bool:
    return (value.get("type") if isinstance(value, Mapping) else getattr(value, "type", None)) in _BLOCKS


def _parsed(written: str) -> Iterator[Any]:
    text = written.lstrip("\ufeff \t\r\n")
    if not text.startswith(("{", "[", '"')):
        yield written
        return
    for parse in (parse_json, _parse_repr):
        try:
            value = parse(text)
        except BadInputError:
            continue
        yield from decoded(value)
        return
    yield Damaged(text) if text.lstrip('"[ \r\n').startswith("{") else written


def _parse_repr(text: str) -> Any:
    if len(text) > _LONGEST_REPR:
        raise BadInputError("too long for a repr")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _literal(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError) as error:
        raise BadInputError("not a repr") from error


def _literal(node: ast.expr) -> Any:
    """As `literal_eval`, in JSON's types. A call such as `Decimal('5')` gives its one argument, and is never run."""
    match node:
        case ast.Dict(keys=keys, values=values):
            return {str(_literal(key)): _literal(value) for key, value in zip(keys, values, strict=True) if key}
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [_literal(item) for item in items]
        case ast.Call(args=[only], keywords=[]):
            return _literal(only)
    value = ast.literal_eval(node)
    if not isinstance(value, str | int | float | None):
        raise TypeError
    return value
