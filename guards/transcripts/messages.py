"""A list of messages, whatever their format."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from guards.errors import BadInputError
from guards.jsontext import too_deep
from guards.profile.schema import NO_PROFILE, Profile
from guards.transcripts import gemini, langchain, openai, pydantic_ai
from guards.transcripts.blocks import read_blocks
from guards.transcripts.events import Called, Event, Heard, Returned, Said, Step, Unread, plain, spoken, unknown


def read_messages(messages: Iterable[Any], profile: Profile = NO_PROFILE) -> tuple[Event, ...]:
    """For a transcript, in which passing over anything could leave a reply unchecked. Raises `BadInputError`."""
    events = []
    for step in read_steps(messages, profile):
        if isinstance(step, Unread):
            raise BadInputError(step.why)
        if not isinstance(step, Called):
            events.append(step)
    return tuple(events)


def read_steps(messages: Iterable[Any], profile: Profile = NO_PROFILE) -> Iterator[Step]:
    """Everything in the messages, calls included. They may be dictionaries or an SDK's own objects."""
    calls: dict[str, Called] = {}
    for step in _joined(messages):
        match step:
            case Called():
                calls[step.call_id] = step
                yield Said(_words_of(step)) if profile.is_answer(step.tool) else step
            case Returned():
                if step.call_id and (call := calls.get(step.call_id)):
                    step = replace(step, tool=call.tool, arguments=call.arguments)
                if not profile.is_answer(step.tool):
                    yield step
            case Heard() | Said() if not step.text.strip():
                pass
            case _:
                yield step


def _words_of(answer: Called) -> str:
    return answer.arguments if isinstance(answer.arguments, str) else json.dumps(answer.arguments, ensure_ascii=False)


def _joined(messages: Iterable[Any]) -> Iterator[Step]:
    """Gemini's chat keeps each chunk of a stream as a message, and together they are one reply."""
    streamed = ""
    for number, given in enumerate(messages, 1):
        is_chunk = (given.get("role") if isinstance(given, dict) else getattr(given, "role", None)) == "model"
        if streamed and not is_chunk:
            yield Said(streamed)
            streamed = ""
        for step in steps_of(given):
            if is_chunk and isinstance(step, Said):
                streamed += step.text
            else:
                yield Unread(f"message {number}: {step.why}") if isinstance(step, Unread) else step
    if streamed:
        yield Said(streamed)


def steps_of(message: Any) -> list[Step]:
    try:
        return list(_read(plain(message)))
    except RecursionError:
        return [Unread(str(too_deep()))]
    except ValueError as error:
        return [Unread(str(error))]


def _read(message: Any) -> Iterable[Step]:
    if not isinstance(message, dict):
        raise BadInputError("`messages` must be a list of objects")
    chat = langchain.as_chat(message)
    match chat or message:
        case {"role": "system" | "developer"} | {"type": "remove"}:
            return ()
        case {"kind": "request" | "response", "parts": _}:
            return pydantic_ai.read_message(message)
        case {"role": "user" | "assistant" as role, "parts": [{"type": _}, *_] as parts}:
            return spoken(role, read_blocks(parts))
        case {"parts": list()} if not message.get("content"):
            return gemini.read_content(message)
        case {"role": "model", "parts": None}:
            return ()
        case {"role": "user" | "assistant" | "tool" | "function"}:
            return langchain.read_message(chat) if chat else openai.read_chat(message)
        case {"type": str()} if "role" not in message:
            return openai.read_item(message)
    return [unknown("role", (chat or message).get("role"))]
