"""Try it as a customer: the real tools and guard, on a copy of an account that no queue or figure counts."""

import json
import secrets
from datetime import datetime
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Model

from guards.transcripts import Heard
from harborconsole.conversations import transcript
from harborconsole.conversations.models import Conversation, Entry
from harborconsole.intake.models import Version
from harborconsole.records.models import Account, Claim, Policy
from harborconsole.studio.versions import live_rules

M = TypeVar("M", bound=Model)


@transaction.atomic
def open_sandbox(*, account: Account, now: datetime) -> Conversation:
    number = f"SANDBOX-{secrets.token_hex(6).upper()}"
    copy = Account.objects.create(number=number, name=account.name, sandbox=True, original=account)
    for policy in Policy.objects.filter(account=account).select_related("current"):
        twin = _copy(policy, account_id=copy.pk, sandbox=True, current_id=None, original_id=policy.pk)
        twin.current = policy.current and _copy(policy.current, policy_id=twin.pk)
        twin.save()
        for claim in Claim.objects.filter(policy=policy).select_related("current", "decision"):
            other = _copy(claim, account_id=copy.pk, sandbox=True, current_id=None, decision_id=None, policy_id=twin.pk)
            other.current = claim.current and _copy(claim.current, claim_id=other.pk)
            decisions = [
                _copy(decision, claim_id=other.pk, replaces_id=None) for decision in claim.standing_decisions()
            ]
            other.decision = decisions[0] if decisions else None
            other.save()
    return transcript.join_conversation(name=copy.number, account=copy.number, sandbox=True, now=now)


def _copy(row: M, **changes: Any) -> M:
    fields = {
        field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields if not field.primary_key
    }
    return type(row)._default_manager.create(**fields | changes)


def account_of(conversation: Conversation) -> Account:
    return transcript.account_named(conversation.account, sandbox=True)


@transaction.atomic
def hear(*, conversation: Conversation, text: str, now: datetime) -> None:
    locked = transcript.join_conversation(name=conversation.name, account=None, sandbox=True, now=now)
    transcript.append(locked, [Heard(text)], rules=live_rules(), now=now)


def unanswered_message(conversation: Conversation) -> Entry | None:
    """The customer's last message, if no reply has been sent to them since."""
    message = conversation.entries.filter(is_result=False).order_by("pk").last()
    if message and conversation.turns.filter(last_entry_id__gte=message.pk).exclude(text="").exists():
        return None
    return message


def unanswered_read_back(conversation: Conversation) -> Version | None:
    """The version that the latest draft receipt carried. After a no, it takes a further receipt to offer it again."""
    entry = conversation.entries.filter(result_json__contains='"draft_tag"').order_by("pk").last()
    if entry is None:
        return None
    tag = json.loads(entry.result_json).get("draft_tag")
    unsubmitted = Version.objects.filter(draft__conversation_id=conversation.pk, draft__submission=None)
    version = next((one for one in unsubmitted.select_related("draft") if str(one) == tag), None)
    answer = version.answers.order_by("pk").last() if version else None
    return None if answer and (answer.confirmed or answer.at >= entry.at) else version
