"""Store each step of a history once, though every request repeats them all.

Nothing here adds to a request's evidence. A match only decides which conversation operators see it in.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from difflib import SequenceMatcher

from django.utils.crypto import salted_hmac

from guards.transcripts import Called, Event, Heard, Returned, Said, Step
from harborconsole.conversations import transcript
from harborconsole.conversations.rules import InForce
from harborconsole.core.text import new_reference
from harborconsole.gateway.models import Thread
from harborconsole.serving.callers import Caller

# A request adds a few steps. One whose last stored answer lies further back than this starts a conversation.
_ANSWERS_TRIED = 50


def _digest(step: Step) -> str:
    match step:
        case Heard() | Said():
            identity: object = step.text.strip()
        case Called():
            identity = [step.call_id, step.tool]
        case Returned():
            identity = [step.call_id, step.tool, step.result]
        case _:
            identity = None
    # Keyed, or a masked number could be found by trying every one against it.
    return salted_hmac(__name__, json.dumps([type(step).__name__, identity]), algorithm="sha256").hexdigest()[:16]


def _heads(caller: Caller, digests: Sequence[str]) -> Iterator[str]:
    """After each step, a digest of all so far. Only the same key and account can arrive at the same one."""
    running = hashlib.sha256(json.dumps([caller.key.pk, caller.account]).encode())
    for digest in digests:
        running.update(digest.encode())
        yield running.hexdigest()


def with_arrivals(caller: Caller, history: Sequence[Step]) -> list[Step]:
    """A result that is repeated for days must grow old. Only a named conversation is sure to have had it before."""
    threads = Thread.objects.filter(conversation__name=caller.conversation, conversation__sandbox=False)
    arrivals = (caller.conversation and threads.values_list("arrivals", flat=True).first()) or {}
    return [
        replace(step, at=datetime.fromisoformat(at))
        if isinstance(step, Returned) and (at := arrivals.get(_digest(step)))
        else step
        for step in history
    ]


def join_thread(caller: Caller, history: Sequence[Step], *, name: str, now: datetime) -> Thread:
    """Locked by the caller's transaction. With no name: the one that the history extends, or else a new one."""
    if not name and (extended := _extended(caller, history)):
        return extended
    conversation = transcript.join_conversation(name=name or new_reference("gateway"), account=caller.account, now=now)
    thread, _ = Thread.objects.get_or_create(conversation=conversation)
    thread.conversation = conversation
    return thread


def _extended(caller: Caller, history: Sequence[Step]) -> Thread | None:
    heads = zip(_heads(caller, list(map(_digest, history))), history, strict=True)
    after_answers = [head for head, step in heads if isinstance(step, Said | Called)][-_ANSWERS_TRIED:]
    extended = Thread.objects.filter(head__in=after_answers, conversation__account=caller.account)
    if longest := max(extended.values_list("head", flat=True).distinct(), key=after_answers.index, default=None):
        alike = list(
            extended.filter(head=longest).select_related("conversation").select_for_update().order_by("pk")[:2]
        )
        # Two customers who have said the same so far cannot be told apart.
        return alike[0] if len(alike) == 1 else None
    return None


def store_new(thread: Thread, history: Sequence[Step], *, rules: InForce, now: datetime) -> None:
    """Callers trim and edit their histories, so the new steps are found by comparing, and not by counting."""
    digests = list(map(_digest, history))
    changes = SequenceMatcher(None, thread.steps, digests).get_opcodes()
    new = [step for change, _, _, start, end in changes if change != "equal" for step in history[start:end]]
    transcript.append(thread.conversation, list(_not_yet_stored(thread, new)), rules=rules, now=now)
    results = (digest for digest, step in zip(digests, history, strict=True) if isinstance(step, Returned))
    thread.arrivals = {digest: thread.arrivals.get(digest, now.isoformat()) for digest in results}
    thread.steps, thread.last_entry_id = digests, transcript.last_entry_id(thread.conversation)


def _not_yet_stored(thread: Thread, steps: Sequence[Step]) -> Iterator[Event]:
    """The console's own tools store their receipts as they give them."""
    since = thread.conversation.entries.filter(pk__gt=thread.last_entry_id, is_result=True)
    given = [event.values for entry in since if isinstance(event := entry.event, Returned)]
    for step in steps:
        if given and isinstance(step, Returned) and step.values in given:
            given.remove(step.values)
        elif isinstance(step, Event):
            yield step


def save_thread(thread: Thread, caller: Caller, sent: Sequence[Step]) -> None:
    """`sent` is what the caller gets, and will send back as part of its next history."""
    thread.steps += map(_digest, sent)
    thread.head = [*_heads(caller, thread.steps)][-1] if sent and not caller.conversation else ""
    thread.save()
