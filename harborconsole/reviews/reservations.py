"""Take next: an item is one person's for a while."""

from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from harborconsole.reviews.models import MOST_URGENT_FIRST, Item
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
            Item.objects.filter(reserved_by=by).exclude(pk=item.pk).update(reserved_by=None, reserved_until=None)
            return item
    return held


def renew(*, item: Item, by: User, now: datetime) -> bool:
    return bool(Item.objects.filter(pk=item.pk, reserved_by=by).update(reserved_until=now + RESERVED_FOR))


def holder(item: Item, now: datetime) -> User | None:
    return item.reserved_by if item.reserved_until and item.reserved_until > now else None
