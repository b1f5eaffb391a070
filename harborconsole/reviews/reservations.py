"""An item is one person's for a while, once they take it or start to act on it."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from harborconsole.reviews.models import MOST_URGENT_FIRST, UNRESOLVED, Item
from harborconsole.staff.models import User

RESERVED_FOR = timedelta(minutes=10)


def take_next(*, items: QuerySet[Item], by: User, now: datetime) -> Item | None:
    """Reserve the most urgent free item. A person who holds one lets go of it, and skips to the one after it."""
    free = items.filter(Q(reserved_until=None) | Q(reserved_until__lte=now), Q(assignee=None) | Q(assignee=by))
    free = later = free.order_by(*MOST_URGENT_FIRST)
    if held := items.filter(reserved_by=by, reserved_until__gt=now).first():
        due_later = Q(due_at__gt=held.due_at) | Q(due_at=held.due_at, pk__gt=held.pk)
        later = free.filter(Q(urgency__gt=held.urgency) | (Q(urgency=held.urgency) & due_later))
    while item := later.first() or free.first():
        if free.filter(pk=item.pk).update(reserved_by=by, reserved_until=now + RESERVED_FOR):
            release(by=by, but=[item.pk])
            return item
    return held


def reserve(*, item: Item, version: int, by: User, now: datetime) -> None:
    """Unless a colleague holds it. Naming the version keeps a late request from holding an item that has moved on."""
    free = Q(reserved_until=None) | Q(reserved_until__lte=now) | Q(reserved_by=by)
    Item.objects.filter(free, pk=item.pk, version=version, state__in=UNRESOLVED).update(
        reserved_by=by, reserved_until=now + RESERVED_FOR
    )


def release(*, by: User, but: Collection[int]) -> None:
    Item.objects.filter(reserved_by=by).exclude(pk__in=but).update(reserved_by=None, reserved_until=None)


def renew(*, item: Item, by: User, now: datetime) -> bool:
    return bool(Item.objects.filter(pk=item.pk, reserved_by=by).update(reserved_until=now + RESERVED_FOR))


def holder(item: Item, now: datetime) -> User | None:
    return item.reserved_by if item.reserved_until and item.reserved_until > now else None
