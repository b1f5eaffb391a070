"""Was the guard right?"""

from datetime import datetime

from django.db import transaction

from harborconsole.audit import history
from harborconsole.conversations import transcript
from harborconsole.conversations.models import Mark, Turn
from harborconsole.reviews.models import Queue
from harborconsole.reviews.problems import NewItem, close_items, open_item
from harborconsole.staff.models import User

MISS_KIND = "missed_reply"


@transaction.atomic
def mark_turn(*, turn: Turn, guard_was_right: bool, by: User, now: datetime) -> Mark:
    """A miss has reached a customer, so it opens an item."""
    marked = {"was_allowed": turn.allowed, "guard_was_right": guard_was_right, "by": str(by), "at": now}
    mark, _ = Mark.objects.update_or_create(turn=turn, defaults=marked)
    history.record("turn.marked", f"Marked {str(turn).lower()}: {mark}", subject=turn.item or turn, by=by, at=now)
    if turn.allowed and guard_was_right:
        close_items(MISS_KIND, [turn.pk], why="the reply was marked as rightly allowed", by=by, now=now)
    elif turn.allowed:
        problem = NewItem(
            queue=Queue.REQUESTS,
            kind=MISS_KIND,
            subject_id=turn.pk,
            title="A customer got a reply that should have been blocked",
            wording=turn.reply,
            conversation_id=turn.conversation_id,
            party=transcript.party_of(turn.conversation),
        )
        open_item(problem, now=now, again="the reply was marked as a miss again")
    return mark
