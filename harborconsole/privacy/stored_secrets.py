"""Mask the secret numbers in what was stored before they were masked, or before the owner added their shape."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Model

from guards import Verdict
from guards.transcripts import Event, Returned, Said
from harborconsole.audit import seals
from harborconsole.audit.models import Event as HistoryEntry
from harborconsole.conversations import masks, transcript
from harborconsole.conversations.models import Conversation, Entry, Turn
from harborconsole.conversations.outcomes import REPLY_WORDS, as_stored
from harborconsole.conversations.rules import InForce
from harborconsole.core.batches import chunks
from harborconsole.masking.masker import Masker
from harborconsole.privacy.removal import clear_remains
from harborconsole.reviews.models import Item

# Where a conversation's words, or a note, may have been copied to.
_COPIES = {
    "audit.Event": ("note",),
    "conversations.Answer": ("text", "overruled_because"),
    "conversations.Handoff": ("description",),
    "intake.Draft": ("loss_summary",),
    "intake.Version": ("content", "read_back"),
    "operations.StoredAnswer": ("body",),
    "records.Claim": ("loss",),
    "reviews.Batch": ("note",),
    "reviews.Delivery": ("payload",),
    "reviews.Item": ("title", "wording"),
    "studio.Case": ("messages",),
    "studio.Change": ("before", "after"),
    "studio.Replay": ("case_failures",),
}

_Change = tuple[Model, dict[str, Any]]


def mask_stored(*, rules: InForce, apply: bool, by: object, now: datetime) -> dict[str, int]:
    """How many rows of each kind hold such a number."""
    changed, everywhere = defaultdict[str, set[int]](set), masks.masker_of(Conversation(), rules)

    def store(changes: Iterator[_Change]) -> None:
        for row, values in changes:
            if any(getattr(row, name) != value for name, value in values.items()):
                changed[row._meta.label].add(row.pk)
                if apply:
                    _rewrite(row, values, by=by, now=now)

    for pk in list(Conversation.objects.values_list("pk", flat=True)):
        with transaction.atomic():
            for conversation in Conversation.objects.select_for_update().filter(pk=pk):
                masker = masks.masker_of(conversation, rules)
                store(_in_a_conversation(conversation, masker))
                everywhere.known |= masker.known
                if apply and masker.met:
                    masks.remember(conversation, masker.known)
                    _forget_mentions(conversation, masker)
    for label, names in _COPIES.items():
        rows = apps.get_model(label)._base_manager
        for pks in chunks(list(rows.values_list("pk", flat=True)), 200):
            with transaction.atomic():
                locked = rows.select_for_update().filter(pk__in=pks)
                store((row, {name: everywhere.value(getattr(row, name)) for name in names}) for row in locked)
    if apply:
        clear_remains()
    return {label: len(rows) for label, rows in changed.items()}


def _in_a_conversation(conversation: Conversation, masker: Masker) -> Iterator[_Change]:
    rows = transcript.transcript_of(conversation)
    events: list[Event] = [row.event if isinstance(row, Entry) else Said(row.reply) for row in rows]
    for row, event in zip(rows, masks.masked_events(events, masker, awaited=False), strict=True):
        if isinstance(row, Turn):
            reply, verdict = as_stored(row.reply, Verdict(tuple(row.found), row.feedback, row.text), masker)
            findings = list(map(asdict, verdict.findings))
            yield row, {"reply": reply, "text": verdict.fallback, "feedback": verdict.feedback, "findings": findings}
        elif isinstance(event, Returned):
            yield row, {"arguments_json": json.dumps(event.arguments), "result_json": json.dumps(event.result)}
        else:
            yield row, {"text": event.text}
    for item in Item.objects.filter(conversation=conversation) if masker.met else ():
        yield item, {"wording": masker.excerpt(item.wording)}


def _forget_mentions(conversation: Conversation, masker: Masker) -> None:
    for mention in conversation.mentions.all():
        if masker.excerpt(mention.reference) != mention.reference:
            mention.delete()


def _rewrite(row: Model, values: dict[str, Any], *, by: object, now: datetime) -> None:
    """Past the guard on rows that are otherwise written only once."""
    vars(row).update(values)
    if isinstance(row, HistoryEntry):
        seals.reword([row], why="A secret number was masked", by=by, now=now)
        return
    type(row)._base_manager.filter(pk=row.pk).update(**values)
    if isinstance(row, Turn) and not row.sandbox:
        REPLY_WORDS.add([(row.pk, row.reply)])
    elif isinstance(row, Entry) and row.is_customers:
        transcript.CUSTOMERS_WORDS.add([(row.pk, row.text)])
