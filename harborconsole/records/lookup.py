"""Find real accounts and records by number or by name."""

from collections.abc import Iterable
from typing import TypeVar

from django.db.models import QuerySet

from harborconsole.core.batches import chunks
from harborconsole.core.errors import RefusedError
from harborconsole.core.fulltext import FullTextIndex
from harborconsole.records.models import Account, Claim, Policy

R = TypeVar("R", Account, Policy, Claim)

ACCOUNT_NAMES = FullTextIndex("records_account", "name", by_prefix=True)


def by_number(rows: QuerySet[R], numbers: Iterable[str]) -> dict[str, R]:
    real = rows.filter(sandbox=False)
    return {
        row.number: row
        for chunk in chunks(sorted(set(numbers)))
        for row in real.filter(number__in=chunk).order_by("number")
    }


def known(rows: dict[str, R], number: str, field: str) -> R:
    if number not in rows:
        raise RefusedError(field, f"{number} is not on record.")
    return rows[number]


def require_owner(record: Policy | Claim, account: str | None, field: str) -> None:
    if account is not None and record.account.number != account:
        raise RefusedError(field, f"{record.number} is not on account {account}.")


def product_of(account: str, number: str) -> str:
    """Of the policy or claim with that number, or else the one product that the customer holds."""
    held = Policy.objects.filter(account__number=account).values_list("number", "claims__number", "product")
    products = {product for *numbers, product in held if number in numbers} or {product for *_, product in held}
    return products.pop() if len(products) == 1 else ""
