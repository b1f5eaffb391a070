"""Create or update accounts, policies and claims, one or many at a time.

Each function checks every row before it writes any, and returns how many rows were new or changed something.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction

from harborconsole.core.batches import check_each
from harborconsole.core.errors import RefusedError
from harborconsole.records.inputs import AccountIn, ClaimIn, PolicyIn
from harborconsole.records.lookup import ACCOUNT_NAMES, by_number, known, require_owner
from harborconsole.records.models import Account, Claim, Policy
from harborconsole.records.observations import check_times, observe_many

# Each kind of row: what it describes, and the fields that it overwrites.
_DESCRIBES: dict[type, tuple[type[Any], list[str]]] = {
    PolicyIn: (Policy, ["product", "effective_from", "effective_to"]),
    ClaimIn: (Claim, ["loss"]),
}
_HOW_TO_MOVE = "If the record is wrong, the claims owner can move it, under Correct on its page."


@transaction.atomic
def save_accounts(rows: Sequence[AccountIn], *, by: object, now: datetime) -> int:
    names: dict[str, str] = {}

    def check(row: AccountIn) -> None:
        if names.setdefault(row.account, row.name) != row.name:
            raise RefusedError("name", f"An earlier row gives {row.account} another name.")

    check_each(rows, check)
    stored = by_number(Account.objects.all(), names)
    changed = [
        Account(number=number, name=name)
        for number, name in names.items()
        if number not in stored or stored[number].name != name
    ]
    Account.objects.bulk_create(changed, update_conflicts=True, unique_fields=["number"], update_fields=["name"])
    ACCOUNT_NAMES.add((account.pk, account.name) for account in changed)
    return len(changed)


@transaction.atomic
def save_policies(rows: Sequence[PolicyIn], *, by: object, now: datetime) -> int:
    accounts = by_number(Account.objects.select_for_update(), (row.account for row in rows))
    policies = by_number(
        Policy.objects.select_for_update(of=["self"]).select_related("account", "current"),
        (row.policy_number for row in rows),
    )

    def check(row: PolicyIn) -> None:
        new = Policy(account=known(accounts, row.account, "account"), number=row.policy_number)
        if policies.setdefault(row.policy_number, new).account_id != new.account_id:
            raise RefusedError("account", f"{new} is not on account {row.account}. {_HOW_TO_MOVE}")
        check_times(row, now)

    check_each(rows, check)
    latest = {row.policy_number: row for row in rows}
    edited = _store(PolicyIn, [(policies[number], row) for number, row in latest.items()])
    return max(edited, observe_many([(policies[row.policy_number], row) for row in rows], by=by, now=now))


@transaction.atomic
def save_claims(rows: Sequence[ClaimIn], *, by: object, now: datetime) -> int:
    policies = by_number(
        Policy.objects.select_for_update(of=["self"]).select_related("account"), (row.policy_number for row in rows)
    )
    claims = by_number(
        Claim.objects.select_for_update(of=["self"]).select_related("current"), (row.claim_number for row in rows)
    )

    def check(row: ClaimIn) -> None:
        policy = known(policies, row.policy_number, "policy_number")
        require_owner(policy, row.account, "account")
        claim = claims.setdefault(
            row.claim_number, Claim(account=policy.account, policy=policy, number=row.claim_number)
        )
        if claim.policy_id != policy.pk:
            raise RefusedError("policy_number", f"{claim.number} is a claim on another policy. {_HOW_TO_MOVE}")
        check_times(row, now)

    check_each(rows, check)
    latest = {row.claim_number: row for row in rows}
    edited = _store(ClaimIn, [(claims[number], row) for number, row in latest.items()])
    return max(edited, observe_many([(claims[row.claim_number], row) for row in rows], by=by, now=now))


def _store(kind: type[PolicyIn | ClaimIn], pairs: Sequence[tuple[Policy | Claim, PolicyIn | ClaimIn]]) -> int:
    model, fields = _DESCRIBES[kind]
    changed = []
    for record, row in pairs:
        given = {name: getattr(row, name) for name in fields if getattr(row, name) is not None}
        if any(getattr(record, name) != value for name, value in given.items()):
            vars(record).update(given)
            changed.append(record)
    model.objects.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    return len(changed)
