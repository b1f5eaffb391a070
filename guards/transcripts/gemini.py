"""Gemini contents, in the REST API's spelling and the Python SDK's."""

from collections.abc import Iterator
from typing import Any

from pydantic.alias_generators import to_snake

from guards.transcripts.blocks import call_of, result_of
from guards.transcripts.events import Block, Step, Unread, objects, spoken, text_of, unknown

_WORDLESS = frozenset(
    "thought thought_signature media_resolution media_processing executable_code code_execution_result".split()
    + "tool_call tool_response".split()
)


def read_content(content: dict[str, Any]) -> Iterator[Step]:
    parts = [{"text": part} if isinstance(part, str) else part for part in content["parts"]]
    return spoken(content.get("role") or "user", (_read_part(_fields(part)) for part in objects(parts, "parts")))


def _fields(part: dict[str, Any]) -> dict[str, Any]:
    return {to_snake(name): value for name, value in part.items() if value is not None}


def _read_part(part: dict[str, Any]) -> Block:
    match part:
        case {"thought": True}:
            return None
        case {"text": text} | {"audio_transcription": {"text": text}}:
            return text_of(text, "text")
        case {"function_call": dict() as call}:
            return call_of(call.get("id") or call.get("name"), call.get("name"), call.get("args"))
        case {"function_response": {"response": {"error": _, **others}}} if not others:
            return None
        case {"function_response": dict() as answer}:
            return result_of(answer.get("id") or answer.get("name"), answer.get("response"), answer.get("name"))
        case {"inline_data": dict() as file} | {"file_data": dict() as file}:
            is_sound = str(_fields(file).get("mime_type")).startswith("audio/")
            return Unread("audio with no transcript") if is_sound else None
    unread = [name for name in part if name not in _WORDLESS and not name.endswith("_metadata")]
    return unknown("part", ", ".join(unread)) if unread else None
