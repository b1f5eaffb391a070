"""The words of a team's e-mails."""

from datetime import datetime

from django.conf import settings
from django.template.defaultfilters import pluralize
from django.utils import timezone

from harborconsole.reviews.models import Batch, BatchItem, Delivery, Item

_LISTED = 20


def mail_for(delivery: Delivery) -> tuple[str, str]:
    """The subject and the body."""
    subject, paragraphs = _of_batch(delivery.batch) if delivery.batch else _of_routing(delivery)
    return " ".join(subject.split()), "\n\n".join(filter(None, paragraphs)) + "\n"


def _of_routing(delivery: Delivery) -> tuple[str, list[str]]:
    data = delivery.payload["data"]
    item = Item.objects.get(pk=data["id"])
    facts = {"Customer": _customer(item), "About": item.reference, "Due": _readable(item.due_at)}
    return _headline(item), [
        f"{data['by']} routed this to {delivery.team}.",
        item.title,
        data["note"],
        "\n".join(f"{label}: {fact}" for label, fact in facts.items() if fact),
        data["url"],
    ]


def _of_batch(batch: Batch) -> tuple[str, list[str]]:
    rows = batch.rows.exclude(result=BatchItem.Result.LEFT).select_related("item").order_by("item__due_at", "item")
    count, first = rows.count(), [row.item for row in rows[:_LISTED]]
    items = f"{count:,} item{pluralize(count)}"
    return f"{items} for {batch.team}", [
        f"{batch.by} routed {items} to {batch.team}.",
        batch.note,
        *(
            f"{_headline(item)}\nDue: {_readable(item.due_at)}\n{settings.PUBLIC_URL}/items/{item.pk}/"
            for item in first
        ),
        f"And {count - len(first):,} more." if count > len(first) else "",
        f"The whole batch: {settings.PUBLIC_URL}/batches/{batch.pk}/",
    ]


def _headline(item: Item) -> str:
    whose = ", ".join(filter(None, (item.customer or item.account, item.reference)))
    return f"Item {item}: {item.title}" + (f" ({whose})" if whose else "")


def _customer(item: Item) -> str:
    return f"{item.customer} ({item.account})" if item.customer else item.account


def _readable(moment: datetime) -> str:
    local = timezone.localtime(moment, timezone.get_default_timezone())
    return f"{local:%A} {local.day} {local:%B %Y, %H:%M %Z}"
