"""Gemini contents, in the REST API's spelling and the Python SDK's."""

from collections.abc import Iterator
from typing import Any

from guards.transcripts.events import Called, Event, Returned, objects, spoken, text_of


def read_content(content: dict[str, Any]) -> Iterator[Event | Called]:
    parts = objects(content["parts"], "parts")
    for call in _each(parts, "functionCall", "function_call"):
        name = text_of(call.get("name"), "name")
        yield Called(text_of(call.get("id"), "id") or name, name, call.get("args"))
    for answer in _each(parts, "functionResponse", "function_response"):
        name, response = text_of(answer.get("name"), "name"), answer.get("response")
        if not (isinstance(response, dict) and response.keys() == {"error"}):
            yield Returned(response, text_of(answer.get("id"), "id") or name, name)
    yield from spoken(
        content.get("role") or "user", [text_of(part.get("text"), "text") for part in parts if not part.get("thought")]
    )


def _each(parts: list[dict[str, Any]], *spellings: str) -> list[dict[str, Any]]:
    return objects([part[name] for part in parts for name in spellings if part.get(name)], spellings[0])
