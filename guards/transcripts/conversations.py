"""One conversation, whatever its format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from typing import Any

from guards.checking import check
from guards.errors import BadInputError
from guards.evidence import Evidence
from guards.findings import Verdict
from guards.rulebook import Rulebook
from guards.transcripts import anthropic, gemini, openai, rasa
from guards.transcripts.events import Called, Event, Heard, Returned, Said, objects


@dataclass(frozen=True, slots=True)
class Conversation:
    """`id` is empty, and `now` is None, where the transcript gives none."""

    id: str
    now: datetime | None
    events: tuple[Event, ...]


def read_conversation(value: Any) -> Conversation:
    match value:
        case list():
            return Conversation("", None, read_messages(value))
        case {"events": _}:
            return Conversation(str(value.get("sender_id") or ""), None, tuple(rasa.read_tracker(value)))
        case {"messages": list() as messages}:
            name, now = value.get("id"), value.get("now")
            return Conversation(
                "" if name is None else str(name), None if now is None else parse_time(now), read_messages(messages)
            )
    raise BadInputError(
        "a conversation is an object with `messages`, a list of messages, or a Rasa tracker with `events`"
    )


def parse_time(text: Any) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except (TypeError, ValueError) as error:
        raise BadInputError(f"`now` must be an ISO 8601 time, not {text!r:.40}") from error
    if moment.tzinfo is None:
        raise BadInputError(f"`now` needs an offset, as in {text}+00:00")
    return moment


def read_messages(messages: Iterable[Any]) -> tuple[Event, ...]:
    """Messages may be dictionaries or the SDKs' own objects."""
    dumped = [
        message.model_dump(exclude_none=True) if hasattr(message, "model_dump") else message for message in messages
    ]
    calls: dict[str, Called] = {}
    events: list[Event] = []
    for number, message in enumerate(objects(dumped, "messages"), 1):
        try:
            for event in _read_message(message):
                if isinstance(event, Called):
                    calls[event.call_id] = event
                elif isinstance(event, Returned) and (call := calls.get(event.call_id)):
                    events.append(replace(event, tool=call.tool, arguments=call.arguments))
                else:
                    events.append(event)
        except BadInputError as error:
            raise BadInputError(f"message {number}: {error}") from error
    return tuple(events)


def _read_message(message: dict[str, Any]) -> Iterable[Event | Called]:
    match message:
        case {"role": "system" | "developer"}:
            return ()
        case {"parts": _}:
            return gemini.read_content(message)
        case {"role": "user" | "assistant"} if anthropic.recognises(message):
            return anthropic.read_message(message)
        case {"role": "user" | "assistant" | "tool" | "function"}:
            return openai.read_chat(message)
        case {"type": str()} if ("role" not in message and "content" not in message) or message.get(
            "type"
        ) == "reasoning":
            return openai.read_item(message)
    # Passing over it could leave a reply unchecked.
    raise BadInputError(f"unknown role {message.get('role')!r:.40}")


def with_event(evidence: Evidence, event: Event) -> Evidence:
    match event:
        case Heard():
            return evidence.heard(event.text)
        case Returned():
            return evidence.received(event.tool, event.result, arguments=event.arguments, at=event.at)
    return evidence


def fold(events: Iterable[Event], evidence: Evidence | None = None) -> Evidence:
    return reduce(with_event, events, evidence or Evidence())


def evidence_from(messages: Iterable[Any]) -> Evidence:
    """The evidence at the end of a list of messages in any format."""
    return fold(read_messages(messages))


def check_conversation(
    conversation: Conversation, *, now: datetime, rulebook: Rulebook | None = None
) -> Iterator[tuple[Said, Verdict]]:
    """A verdict for each reply. `now` serves where neither the reply nor the conversation has a time."""
    evidence = Evidence()
    for event in conversation.events:
        if isinstance(event, Said):
            yield event, check(event.text, evidence, now=event.at or conversation.now or now, rulebook=rulebook)
        evidence = with_event(evidence, event)
