"""Take a tool's result out of whatever it was wrapped in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from guards.errors import BadInputError
from guards.limits import parse_json, require_shallow

_RECEIPT_FIELD = re.compile(r"""["'](?:stat|decision|coverage_d|claim_n|policy_n|draft_|reason)""")
_TEXT_BLOCKS = ("text", "input_text", "output_text")


@dataclass(frozen=True, slots=True)
class Damaged:
    """Text that looks like a receipt and is not valid JSON."""

    text: str


def unwrap(result: Any) -> Iterator[Mapping[str, Any] | Damaged]:
    """The objects in a result. Plain text and results flagged as errors hold none."""
    if hasattr(result, "model_dump"):
        result = result.model_dump(mode="json", by_alias=True)
    require_shallow(result)
    match result:
        case str() | bytes():
            yield from _parsed(result.decode(errors="replace") if isinstance(result, bytes) else result)
        case list() | tuple():
            for block in result:
                yield from unwrap(block)
        case {"isError": True} | {"is_error": True}:
            return
        case {"status": str()}:
            yield result
        case (
            {"structuredContent": dict() as inner}
            | {"structured_content": dict() as inner}
            | {"content": list() as inner}
        ):
            yield from unwrap(inner)
        case {"type": kind, "text": str() as text} if kind in _TEXT_BLOCKS:
            yield from unwrap(text)
        case {"result": inner} | {"output": inner} if len(result) == 1:
            yield from unwrap(inner)
        case Mapping():
            yield result


def _parsed(text: str) -> Iterator[Mapping[str, Any] | Damaged]:
    text = text.lstrip("\ufeff \t\r\n")
    if not text.startswith(("{", "[", '"')):
        return
    try:
        value = parse_json(text)
    except BadInputError:
        # A result that was cut off within its first key is a receipt as likely as anything else.
        if _RECEIPT_FIELD.search(text) or (":" not in text and text.lstrip('"[').startswith("{")):
            yield Damaged(text)
    else:
        yield from unwrap(value)
