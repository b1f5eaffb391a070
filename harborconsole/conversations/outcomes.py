"""Store a judged reply, with its item and its counts."""

import logging
import secrets
from dataclasses import asdict, replace
from datetime import datetime

from guards import Verdict, reader_version
from harborconsole.conversations import masks, tallies, telling, transcript
from harborconsole.conversations.handling import Handling
from harborconsole.conversations.judging import Judgement
from harborconsole.conversations.models import RULE_TITLES, Breach, Conversation, Turn, TurnAction
from harborconsole.conversations.rules import InForce
from harborconsole.core.fulltext import FullTextIndex
from harborconsole.core.text import storable
from harborconsole.masking.masker import Masker
from harborconsole.records.lookup import product_of
from harborconsole.reviews.models import Item, Queue
from harborconsole.reviews.problems import NewItem, open_item
from harborconsole.reviews.triage import end_retries

logger = logging.getLogger(__name__)

REPLY_WORDS = FullTextIndex("conversations_turn", "reply", where="NOT sandbox")
ITEM_KIND = "blocked_reply"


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
    masker = masks.masker_of(conversation, rules)
    reply, verdict = as_stored(reply, judgement.verdict, masker)
    judgement = replace(judgement, verdict=verdict)
    masks.remember(conversation, masker.known, after_reply=reply)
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
        reply=reply,
        action=action,
        text={"allow": reply, "replace": verdict.fallback}.get(action, ""),
        watched=watched,
        feedback=verdict.feedback,
        findings=list(map(asdict, verdict.findings)),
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
        wording=finding.quote.strip(),
        party=transcript.party_of(conversation),
        reference=storable(judgement.reference),
        standing=handling.standing(verdict),
        product=product_of(conversation.account, judgement.reference) or storable(judgement.product),
        conversation_id=conversation.pk,
    )
    return open_item(problem, now=now)


def as_stored(reply: str, verdict: Verdict, masker: Masker) -> tuple[str, Verdict]:
    """Masked, and as long as before, so that each finding still marks its words."""
    reply = storable(masker.text(reply))

    def about_it(text: str) -> str:
        return storable(masker.excerpt(text))

    findings = (replace(one, quote=reply[one.start : one.end], why=about_it(one.why)) for one in verdict.findings)
    return reply, Verdict(tuple(findings), about_it(verdict.feedback), about_it(verdict.fallback), verdict.rules)
