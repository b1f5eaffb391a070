"""Whose conversation a recording is."""

from guards import Profile
from guards.records import Refusal
from guards.transcripts import Conversation as Recording
from guards.transcripts import Returned, json_values
from harborconsole.conversations.transcript import records_of
from harborconsole.core.text import storable
from harborconsole.imports.report import BadFileError
from harborconsole.records.lookup import by_number
from harborconsole.records.models import Account, Claim, Policy

_LONGEST_ACCOUNT = 80


def stated_accounts(content: bytes, conversations: int) -> list[str]:
    """For each conversation of a file, the `account` that stands beside its messages, or nothing."""
    values = json_values(content)
    if len(values) == 1 and isinstance(values[0], list):
        values = values[0]
    if len(values) != conversations:  # They are the messages of one conversation.
        return [""] * conversations
    return [_stated(value.get("account")) if isinstance(value, dict) else "" for value in values]


def _stated(account: object) -> str:
    if not isinstance(account, str | int | None) or len(str(account)) > _LONGEST_ACCOUNT:
        raise BadFileError(f"`account` must be an account's number, not {account!r:.40}")
    return storable(str(account or "")).strip().upper()


def account_on_record(recording: Recording, profile: Profile) -> str:
    """The one account that its id names, or that holds every policy and claim which its tools gave. Else nothing."""
    numbers = {
        storable(number).upper()
        for event in recording.events
        if isinstance(event, Returned)
        for record in records_of(event, profile)
        # A number that the customer was refused is not theirs.
        if record.refusal is not Refusal.NOT_FOUND
        for number in (record.number, record.claim_number, record.policy_number)
        if number
    }
    accounts = {
        *by_number(Account.objects.all(), [storable(recording.id).upper()]),
        *(policy.account.number for policy in by_number(Policy.objects.select_related("account"), numbers).values()),
        *(claim.account.number for claim in by_number(Claim.objects.select_related("account"), numbers).values()),
    }
    return accounts.pop() if len(accounts) == 1 else ""
