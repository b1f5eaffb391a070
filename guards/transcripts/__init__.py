"""Read conversations in any supported format, and check each of their replies."""

from guards.transcripts.conversations import (
    Conversation,
    check_conversation,
    evidence_from,
    fold,
    read_conversation,
    with_event,
)
from guards.transcripts.events import Called, Event, Heard, Returned, Said, Step, Unread
from guards.transcripts.files import json_values, read_conversations
from guards.transcripts.messages import read_messages, read_steps

__all__ = [
    "Called",
    "Conversation",
    "Event",
    "Heard",
    "Returned",
    "Said",
    "Step",
    "Unread",
    "check_conversation",
    "evidence_from",
    "fold",
    "json_values",
    "read_conversation",
    "read_conversations",
    "read_messages",
    "read_steps",
    "with_event",
]
