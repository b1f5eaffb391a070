"""Tell stored items whose conversation they are and who is waiting, and note the numbers that were said."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Exists, OuterRef, Subquery, Value
from django.db.models.functions import Coalesce, Lower

_HANDOFFS = ("coverage_question", "callback", "intake_desk")
_NUMBER = re.compile(r"(?=[A-Z/-]*\d)[A-Z0-9]++(?:[-/][A-Z0-9]++)*+")


def _of_subject(apps: Apps, model: str, field: str) -> Subquery:
    return Subquery(apps.get_model(model).objects.filter(pk=OuterRef("subject_id")).values(field))


def link_items(apps: Apps, _editor: object) -> None:
    items = apps.get_model("reviews", "Item").objects
    for kinds, model, field in (
        (("blocked_reply", "unreadable"), "conversations.Conversation", "pk"),
        (("missed_reply",), "conversations.Turn", "conversation"),
        (_HANDOFFS, "conversations.Handoff", "conversation"),
        (("scan",), "intake.Upload", "conversation_id"),
        (("unacknowledged",), "intake.Draft", "conversation_id"),
    ):
        items.filter(kind__in=kinds).update(conversation=_of_subject(apps, model, field))
    items.filter(kind__in=_HANDOFFS).update(request_reference=_of_subject(apps, "conversations.Handoff", "reference"))
    products = [
        Subquery(apps.get_model(model).objects.filter(number=OuterRef("reference")).values(field)[:1])
        for model, field in (
            ("records.Policy", "product"),
            ("records.Claim", "policy__product"),
            ("intake.Draft", "policy__product"),
        )
    ]
    items.update(product=Lower(Coalesce(*products, Value(""))))


def set_standings(apps: Apps, _editor: object) -> None:
    items, turns = apps.get_model("reviews", "Item").objects, apps.get_model("conversations", "Turn").objects
    items.filter(Exists(turns.filter(item=OuterRef("pk"), action="allow")), kind="blocked_reply").update(
        standing="mended"
    )
    items.filter(kind__in=["blocked_reply", *_HANDOFFS], standing="").exclude(state="resolved").update(
        standing="waiting"
    )
    for event in apps.get_model("audit", "Event").objects.filter(action="review.closed").iterator():
        if decided := re.match(r"Closed: decision (\S+) was recorded", event.summary):
            items.filter(pk=event.subject.partition(":")[2]).update(decision_reference=decided[1])


def _mentions(apps: Apps) -> Iterator[Any]:
    Mention = apps.get_model("conversations", "Mention")
    for model, field in (("Entry", "text"), ("Turn", "reply")):
        for conversation, text in (
            apps.get_model("conversations", model).objects.values_list("conversation", field).iterator()
        ):
            numbers = [word for word in _NUMBER.findall(text.upper()) if 5 <= len(word) <= 80]
            yield from (Mention(conversation_id=conversation, reference=number) for number in numbers[:20])


def note_numbers(apps: Apps, _editor: object) -> None:
    mentions = _mentions(apps)
    while batch := list(islice(mentions, 1000)):
        apps.get_model("conversations", "Mention").objects.bulk_create(batch, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0006_answers_and_triage"),
        ("reviews", "0003_answers_and_triage"),
        ("audit", "0001_initial"),
        ("intake", "0001_initial"),
        ("records", "0001_initial"),
    ]
    operations = [migrations.RunPython(step) for step in (link_items, set_standings, note_numbers)]
