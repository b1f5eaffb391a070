"""What a conversation remembers of its secret numbers: their masks, and never the numbers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from guards.transcripts import Event, Heard, Returned
from harborconsole.conversations.models import Conversation
from harborconsole.conversations.rules import InForce
from harborconsole.masking.detection import speaks_of_a_secret
from harborconsole.masking.masker import Masker


def masker_of(conversation: Conversation, rules: InForce) -> Masker:
    return Masker(
        shapes=rules.desk.secret_shapes,
        record_shapes=list(chain(*rules.rulebook.profile.references.values())),
        account=conversation.account,
        known=set(conversation.masks),
    )


def masked_events(events: Sequence[Event], masker: Masker, *, awaited: bool) -> list[Event]:
    """`awaited`: the reply before them spoke of a secret number."""
    known = len(masker.known)
    masked, asked_for = list[Event](), awaited
    for event in events:
        if isinstance(event, Returned):
            masked.append(replace(event, result=masker.value(event.result), arguments=masker.value(event.arguments)))
        elif isinstance(event, Heard):
            masked.append(replace(event, text=masker.text(event.text, asked_for=asked_for)))
        else:
            masked.append(replace(event, text=masker.text(event.text)))
            asked_for = speaks_of_a_secret(event.text)
    # A number may stand bare before the words that show what it is.
    return masked if len(masker.known) == known else masked_events(events, masker, awaited=awaited)


def restored_event(event: Event, masker: Masker) -> Event:
    if isinstance(event, Returned):
        return replace(event, result=masker.restored(event.result), arguments=masker.restored(event.arguments))
    return replace(event, text=masker.restored(event.text))


def remember(conversation: Conversation, masks: set[str], *, after_reply: str | None = None) -> None:
    """For a locked conversation."""
    awaits = conversation.awaits_a_secret if after_reply is None else speaks_of_a_secret(after_reply)
    if masks - set(conversation.masks) or awaits != conversation.awaits_a_secret:
        conversation.masks, conversation.awaits_a_secret = sorted({*conversation.masks, *masks}), awaits
        conversation.save(update_fields=["masks", "awaits_a_secret"])
