"""Read conversations in any supported format, and check each of their replies."""

from guards.transcripts.conversations import (
    Conversation,
    check_conversation,
    evidence_from,
    fold,
    read_conversation,
    read_messages,
    with_event,
)
from guards.transcripts.events import Event, Heard, Returned, Said
from guards.transcripts.files import json_values, read_conversations

__all__ = [
    "Conversation",
    "Event",
    "Heard",
    "Returned",
    "Said",
    "check_conversation",
    "evidence_from",
    "fold",
    "json_values",
    "read_conversation",
    "read_conversations",
    "read_messages",
    "with_event",
]
