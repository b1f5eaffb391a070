"""Whether a customer has heard what the desk answered."""

import re
from collections.abc import Collection
from datetime import datetime

from django.db import transaction

from guards.phrasing import plain
from harborconsole.audit import history
from harborconsole.conversations.models import Answer, Turn
from harborconsole.reviews.models import Item, Standing

# An assistant may leave out a greeting or a name.
_SHARE_OF_WORDS_REPEATED = 0.8


@transaction.atomic(savepoint=False)
def mark_delivered(*, answer: Answer, by: object, now: datetime) -> None:
    item = Item.objects.select_for_update().get(pk=answer.item_id)
    if Answer.objects.filter(pk=answer.pk, delivered_at=None).update(delivered_at=now):
        answer.delivered_at = now
        # A later answer corrects an earlier one, so only the last one's delivery ends the wait.
        if item.answers.last() == answer:
            _mark_told(item, by=by, now=now)


def note_what_was_told(turn: Turn, references: Collection[str], *, now: datetime) -> None:
    """`references` are of the answered requests in the turn's evidence. Fetching an answer is not yet saying it."""
    if not (references and turn.got):
        return
    untold = Item.objects.filter(account=turn.conversation.account, standing__in=[Standing.WAITING, Standing.ANSWERED])
    for item in untold.filter(request_reference__in=references):
        if answer := item.answers.last():
            if len((words := _words(answer.text)) & _words(turn.got)) >= _SHARE_OF_WORDS_REPEATED * len(words):
                mark_delivered(answer=answer, by="The assistant", now=now)
        elif item.decision_reference and plain(item.decision_reference) in plain(turn.got):
            _mark_told(item, by="The assistant", now=now)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", plain(text)))


def _mark_told(item: Item, *, by: object, now: datetime) -> None:
    Item.objects.filter(pk=item.pk).update(standing=Standing.TOLD, answered_at=item.answered_at or now)
    history.record("review.told", "The customer was told", subject=item, by=by, at=now)
