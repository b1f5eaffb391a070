"""One conversation, whatever its format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from typing import Any

from guards.checking import check
from guards.errors import BadInputError
from guards.evidence import Evidence
from guards.findings import Verdict
from guards.profile.schema import NO_PROFILE, Profile
from guards.rulebook import Rulebook
from guards.transcripts import rasa
from guards.transcripts.events import Event, Heard, Returned, Said, Step
from guards.transcripts.messages import read_messages, read_steps


@dataclass(frozen=True, slots=True)
class Conversation:
    """`id` is empty, and `now` is None, where the transcript gives none."""

    id: str
    now: datetime | None
    events: tuple[Event, ...]


def read_conversation(value: Any, profile: Profile = NO_PROFILE) -> Conversation:
    match value:
        case list():
            return Conversation("", None, read_messages(value, profile))
        case {"events": _}:
            return Conversation(str(value.get("sender_id") or ""), None, tuple(rasa.read_tracker(value)))
        case {"messages": list() as messages}:
            name, now = value.get("id"), value.get("now")
            moment = None if now is None else parse_time(now)
            return Conversation("" if name is None else str(name), moment, read_messages(messages, profile))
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


def with_event(evidence: Evidence, event: Step) -> Evidence:
    match event:
        case Heard():
            return evidence.heard(event.text)
        case Returned():
            return evidence.received(event.tool, event.result, arguments=event.arguments, at=event.at)
    return evidence


def fold(events: Iterable[Step], evidence: Evidence | None = None) -> Evidence:
    return reduce(with_event, events, evidence or Evidence())


def evidence_from(messages: Iterable[Any]) -> Evidence:
    """The evidence at the end of a live history. What cannot be read is no evidence, and stops nothing."""
    return fold(read_steps(messages))


def check_conversation(
    conversation: Conversation, *, now: datetime, rulebook: Rulebook | None = None
) -> Iterator[tuple[Said, Verdict]]:
    """A verdict for each reply. `now` serves where neither the reply nor the conversation has a time."""
    evidence = Evidence()
    for event in conversation.events:
        if isinstance(event, Said):
            yield event, check(event.text, evidence, now=event.at or conversation.now or now, rulebook=rulebook)
        evidence = with_event(evidence, event)
