"""A person answers the customer of an item. The guard reads their words as it reads an assistant's."""

from datetime import datetime
from functools import partial

from django.core.exceptions import PermissionDenied
from django.db import transaction

from guards import Situation, Verdict, fallback_for
from guards.transcripts import Event, Returned, fold
from harborconsole.conversations.judging import judge
from harborconsole.conversations.models import Answer, Conversation
from harborconsole.conversations.rules import InForce
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.masking.masker import masked
from harborconsole.records.models import Claim
from harborconsole.records.status import status_receipt
from harborconsole.reviews import actions
from harborconsole.reviews.events import announce
from harborconsole.reviews.models import EventType, Item, ItemOutcome, Standing

MAX_CHARACTERS = 2_000


def claim_receipt(item: Item, *, rules: InForce, now: datetime) -> dict[str, object] | None:
    """Today's receipt of the customer's claim that the item is about."""
    claims = Claim.objects.select_related("current", "decision", "policy")
    claim = claims.filter(number=item.reference, account__number=item.account, sandbox=False).first()
    return status_receipt(claim, window=rules.rulebook.window("claim"), now=now) if claim else None


def _as_events(receipt: dict[str, object] | None) -> list[Event]:
    return [Returned(receipt, tool="get_claim_status")] if receipt else []


def suggested_answer(item: Item, *, rules: InForce, now: datetime) -> str:
    """Where a decision was recorded, that decision in its contract's words."""
    if not item.decision_reference:
        return ""
    return fallback_for(Situation(fold(_as_events(claim_receipt(item, rules=rules, now=now))), now, rules.rulebook))


def _conversation_of(item: Item) -> Conversation:
    if item.conversation is None:
        raise ConflictError("id", f"Item {item} comes from no conversation, so it has no customer to answer.")
    return item.conversation


def verdict_on(text: str, *, item: Item, rules: InForce, now: datetime) -> Verdict:
    events = [entry.event for entry in _conversation_of(item).entries.order_by("pk")]
    events += _as_events(claim_receipt(item, rules=rules, now=now))
    return judge(text, partial(fold, events), rules=rules, now=now).verdict


def give_answer(
    *,
    item: Item,
    version: int,
    text: str,
    verdict: Verdict,
    overrule: str,
    may_overrule: bool,
    by: object,
    now: datetime,
) -> Answer:
    """It resolves the item, unless that waits on its cause. A further answer corrects the last."""
    if masked(text) != text:
        raise RefusedError("text", "An answer is stored, so it cannot hold a card, identity or bank account number.")
    if not verdict.allowed and not overrule:
        found = " ".join(f"“{finding.quote}”: {finding.why}" for finding in verdict.findings)
        raise RefusedError("text", f"The guard would block this. {found}")
    if not verdict.allowed and not may_overrule:
        raise PermissionDenied("overrule: Only the claims owner, or a key with the scope decisions, may overrule.")
    with transaction.atomic():
        actions.expect(item, version)
        reason, summary = (
            ("", "Answered the customer")
            if verdict.allowed
            else (masked(overrule), "Overruled the guard, and answered")
        )
        changes = {"standing": Standing.ANSWERED, "answered_at": item.answered_at or now, "triage_at": None}
        note = f"{text}\nReason for overruling: {reason}" if reason else text
        event = actions.apply_change(item, "review.answered", summary, changes, by=by, now=now, note=note)
        answer = item.answers.create(
            conversation=_conversation_of(item), text=text, by=event.by, at=now, overruled_because=reason
        )
        announce(EventType.ANSWERED, item=item, event=event, note="", answer={"id": answer.pk, "text": text})
        if "resolve" in actions.available(item):
            actions.resolve(item=item, version=item.version, outcome=ItemOutcome.ANSWERED, reason="", by=by, now=now)
    return answer
