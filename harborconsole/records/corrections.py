"""Mend a record that was entered in the wrong place. Its observations, decisions and billing history stay with it."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from harborconsole.audit import history
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.records.lookup import by_number, known
from harborconsole.records.models import Account, Claim, Policy
from harborconsole.reviews.models import UNRESOLVED, Item, Queue
from harborconsole.reviews.problems import close_items
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require


@transaction.atomic
def move_policy(*, policy: Policy, to_account: str, reason: str, by: User, now: datetime) -> None:
    """Its claims go with it. Conversations and drafts stay with the customer who had them."""
    require(by, Can.ADMINISTER)
    account = known(by_number(Account.objects.select_for_update(), [to_account]), to_account, "to_account")
    policy = _locked(policy)
    if account == policy.account:
        raise RefusedError("to_account", f"{policy} is on that account already.")
    claims = list(policy.claims.select_for_update())
    _require_no_items([policy, *claims], [Queue.REQUESTS])
    Policy.objects.filter(pk=policy.pk).update(account=account)
    policy.claims.update(account=account)
    _readdress_items([policy, *claims], account)
    summary = f"Moved policy {policy} from {_named(policy.account)} to {_named(account)}"
    for subject in (policy, policy.account, account):
        history.record("policy.moved", summary, subject=subject, by=by, at=now, note=reason)
    for claim in claims:
        history.record("claim.moved", summary, subject=claim, by=by, at=now, note=reason)


@transaction.atomic
def remove_policy(*, policy: Policy, reason: str, by: User, now: datetime) -> None:
    """No list or tool gives it again, and its number is free. The row stays, for the history that names it."""
    require(by, Can.ADMINISTER)
    policy = _locked(policy)
    if claims := ", ".join(map(str, policy.claims.order_by("number")[:5])):
        raise ConflictError("policy", f"{policy} has claims, such as {claims}. Move them to another policy first.")
    _require_no_items([policy], [Queue.REQUESTS, Queue.CONFLICTS])
    Policy.objects.filter(pk=policy.pk).update(removed_at=now)
    for kind in _kinds_of_item(policy):
        close_items(kind, [policy.pk], why="the policy was removed", by=by, now=now, note=reason)
    summary = f"Removed policy {policy} from {_named(policy.account)}"
    for subject in (policy, policy.account):
        history.record("policy.removed", summary, subject=subject, by=by, at=now, note=reason)


@transaction.atomic
def move_claim(*, claim: Claim, to_policy: str, reason: str, by: User, now: datetime) -> None:
    require(by, Can.ADMINISTER)
    policy = known(by_number(Policy.objects.select_for_update(), [to_policy]), to_policy, "to_policy")
    claim = Claim.objects.select_for_update().get(pk=claim.pk)
    if policy == claim.policy:
        raise RefusedError("to_policy", f"{claim} is on that policy already.")
    Claim.objects.filter(pk=claim.pk).update(policy=policy, account=policy.account)
    _readdress_items([claim], policy.account)
    summary = (
        f"Moved claim {claim} from policy {claim.policy} of {_named(claim.account)} "
        f"to policy {policy} of {_named(policy.account)}"
    )
    for subject in {claim, claim.account, policy.account}:
        history.record("claim.moved", summary, subject=subject, by=by, at=now, note=reason)


def _locked(policy: Policy) -> Policy:
    if locked := Policy.objects.select_for_update().filter(pk=policy.pk, account=policy.account_id).first():
        return locked
    raise ConflictError("policy", f"{policy} was moved or removed meanwhile.")


def _named(account: Account) -> str:
    return f"{account} ({account.number})"


def _kinds_of_item(record: Policy | Claim) -> list[str]:
    """The items that are about the record itself, whoever asked for it."""
    return [f"stale_{record.kind}", f"unlabelled_{record.kind}"]


def _require_no_items(records: Sequence[Policy | Claim], queues: list[Queue]) -> None:
    own = {kind for record in records for kind in _kinds_of_item(record)}
    waiting = Item.objects.filter(reference__in=list(map(str, records)), queue__in=queues, state__in=UNRESOLVED)
    if item := waiting.exclude(kind__in=own).first():
        raise ConflictError("policy", f"Resolve item {item} first, since it is about {item.reference}: {item.title}")


def _readdress_items(records: Sequence[Policy | Claim], account: Account) -> None:
    own = {kind for record in records for kind in _kinds_of_item(record)}
    about = Item.objects.filter(reference__in=[record.number for record in records])
    (about.filter(kind__in=own) | about.filter(queue=Queue.CONFLICTS)).update(
        account=account.number, customer=account.name
    )
