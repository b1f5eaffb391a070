"""Take one reply: allow, retry, retry, replace.

Judging is the slow part, so it runs before the transaction. Inside it, the judgement stands only if the evidence is
still what was judged.
"""

import logging
import secrets
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from itertools import chain

from django.db import transaction

from guards import RETRIES, Evidence, Verdict, check, reader_version, unchecked
from guards.records import Handoff, Policy
from guards.transcripts import Event, Step, fold
from harborconsole.conversations import tallies, telling, transcript
from harborconsole.conversations.handling import Handling
from harborconsole.conversations.models import RULE_TITLES, Breach, Conversation, Entry, Turn, TurnAction
from harborconsole.conversations.rules import InForce
from harborconsole.core.fulltext import FullTextIndex
from harborconsole.core.text import storable
from harborconsole.records.lookup import product_of
from harborconsole.reviews.models import Item, Queue
from harborconsole.reviews.problems import NewItem, open_item
from harborconsole.reviews.triage import end_retries

logger = logging.getLogger(__name__)

REPLY_WORDS = FullTextIndex("conversations_turn", "reply", where="NOT sandbox")
ITEM_KIND = "blocked_reply"


@dataclass(frozen=True, slots=True, kw_only=True)
class Attempt:
    conversation: str
    reply: str
    account: str | None = None
    events: Sequence[Event] = ()
    can_retry: bool = True
    watched: frozenset[str] = frozenset()
    sandbox: bool = False


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    # The record under discussion.
    reference: str
    seconds: float
    last_entry_id: int = 0
    product: str = ""
    # The customer's references of the requests that the evidence shows as answered.
    answered: tuple[str, ...] = ()


def judge(reply: str, evidence: Evidence, events: Iterable[Step], *, rules: InForce, now: datetime) -> Judgement:
    """Never raises: a guard that fails blocks the reply."""
    started, records = time.perf_counter(), []
    try:
        evidence = fold(events, evidence)
        verdict = check(reply, evidence, now=now, rulebook=rules.rulebook)
        records = evidence.under(rules.rulebook.profile).established[::-1]
    except Exception:
        logger.exception("guard.failed")
        verdict = unchecked(reply)
    return Judgement(
        verdict,
        reference=next(filter(None, (record.claim_number or record.number for record in records)), "")[:80],
        seconds=time.perf_counter() - started,
        product=next((one.product for one in records if isinstance(one, Policy) and one.product), ""),
        answered=tuple(one.number for one in records if isinstance(one, Handoff) and one.is_answered),
    )


def judge_attempt(attempt: Attempt, *, rules: InForce, now: datetime) -> Judgement:
    stored = list(
        Entry.objects.filter(conversation__name=attempt.conversation, conversation__sandbox=attempt.sandbox).order_by(
            "pk"
        )
    )
    judgement = judge(
        attempt.reply, Evidence(), chain((entry.event for entry in stored), attempt.events), rules=rules, now=now
    )
    return replace(judgement, last_entry_id=stored[-1].pk if stored else 0)


@transaction.atomic(savepoint=False)
def record_attempt(attempt: Attempt, judgement: Judgement, *, rules: InForce, now: datetime) -> Turn:
    conversation = transcript.join_conversation(
        name=attempt.conversation, account=attempt.account, sandbox=attempt.sandbox, now=now
    )
    if last_entry_id(conversation) != judgement.last_entry_id:
        judgement = judge_attempt(attempt, rules=rules, now=now)
    added = transcript.append(conversation, attempt.events, now=now, profile=rules.rulebook.profile)
    after = added[-1].pk if added else judgement.last_entry_id
    retries_left = RETRIES - conversation.blocked_in_a_row if attempt.can_retry else 0
    handling = Handling(retries_left=retries_left, watched=attempt.watched)
    return store_turn(conversation, attempt.reply, judgement, after=after, handling=handling, rules=rules, now=now)


def take_turn(attempt: Attempt, *, rules: InForce, now: datetime) -> Turn:
    return record_attempt(attempt, judge_attempt(attempt, rules=rules, now=now), rules=rules, now=now)


def last_entry_id(conversation: Conversation) -> int:
    return conversation.entries.order_by("-pk").values_list("pk", flat=True).first() or 0


def store_turn(
    conversation: Conversation,
    reply: str,
    judgement: Judgement,
    *,
    after: int,
    handling: Handling,
    rules: InForce,
    now: datetime,
) -> Turn:
    """For a locked conversation."""
    verdict = judgement.verdict
    action, watched = handling.action(verdict), handling.watches(verdict)
    # The attempt that succeeds joins the item too, to show what the customer got in the end.
    if item_id := conversation.open_item_id:
        end_retries(item_id, handling.standing(verdict), now=now)
    elif not verdict.allowed:
        item = _open_item(conversation, judgement, handling, now)
        item_id = item.pk if item else None
    turn = Turn.objects.create(
        conversation=conversation,
        last_entry_id=after,
        at=now,
        reply=storable(reply),
        action=action,
        text=storable({"allow": reply, "replace": verdict.fallback}.get(action, "")),
        watched=watched,
        feedback=storable(verdict.feedback),
        findings=[
            asdict(finding) | {"quote": storable(finding.quote), "why": storable(finding.why)}
            for finding in verdict.findings
        ],
        rule=handling.chief_rule(verdict),
        contract_version=rules.version,
        reader_version=reader_version(),
        item_id=item_id,
        spot_check=verdict.allowed
        and not conversation.sandbox
        and secrets.randbelow(100) < rules.desk.spot_check_percent,
        sandbox=conversation.sandbox,
    )
    goes_on = action == TurnAction.RETRY and not watched
    count = (conversation.blocked_in_a_row + 1, item_id) if goes_on else (0, None)
    if count != (conversation.blocked_in_a_row, conversation.open_item_id):
        conversation.blocked_in_a_row, conversation.open_item_id = count
        conversation.save(update_fields=["blocked_in_a_row", "open_item"])
    if not conversation.sandbox:
        REPLY_WORDS.add([(turn.pk, turn.reply)])
        Breach.objects.bulk_create(Breach(turn=turn, rule=rule) for rule in sorted(verdict.rules))
        tallies.count(turn, judgement.seconds)
        transcript.note_mentions(conversation, transcript.numbers_in(turn.reply))
        telling.note_what_was_told(turn, judgement.answered, now=now)
    fields = {"turn": turn.pk, "action": action, "watched": watched, "rule": turn.rule}
    logger.info("turn", extra={"fields": fields | {"ms": round(judgement.seconds * 1000)}})
    return turn


def _open_item(conversation: Conversation, judgement: Judgement, handling: Handling, now: datetime) -> Item | None:
    verdict = judgement.verdict
    rule = handling.chief_rule(verdict)
    # "Done!" says less in a list than the sentence after it.
    finding = max((one for one in verdict.findings if one.rule == rule), key=lambda one: len(one.quote))
    problem = NewItem(
        queue=Queue.BLOCKED,
        kind=ITEM_KIND,
        subject_id=conversation.pk,
        occurrence=conversation.turns.count(),
        title=RULE_TITLES[rule],
        rule=rule,
        wording=storable(finding.quote).strip(),
        party=transcript.party_of(conversation),
        reference=storable(judgement.reference),
        standing=handling.standing(verdict),
        product=product_of(conversation.account, judgement.reference) or storable(judgement.product),
        conversation_id=conversation.pk,
    )
    return open_item(problem, now=now)
