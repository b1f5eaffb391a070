from django.db import models

from harborconsole.conversations.models import Conversation


class Thread(models.Model):
    """How much of a conversation's history is stored, since each request repeats all of it."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="thread")
    # A digest of each step of the history that the caller now holds, the gateway's last answer included.
    steps = models.JSONField(default=list)
    # One digest of them all, by which a request with no header finds this. Empty if the caller names its conversation.
    head = models.CharField(max_length=64, blank=True, db_index=True)
    # When each result was first seen, by its digest.
    arrivals = models.JSONField(default=dict)
    last_entry_id = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.conversation)
