"""Read conversations in any supported format, and check each of their replies."""

from guards.transcripts.conversations import (
    Conversation,
    check_conversation,
    evidence_from,
    read_conversation,
    read_messages,
)
from guards.transcripts.files import read_conversations

__all__ = [
    "Conversation",
    "check_conversation",
    "evidence_from",
    "read_conversation",
    "read_conversations",
    "read_messages",
]
