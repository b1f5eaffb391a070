"""List the rules that stored turns broke, and mark the imported ones as having reached their customer."""

from itertools import islice

from django.apps.registry import Apps
from django.db import migrations


def list_breaches(apps: Apps, _editor: object) -> None:
    Turn, Breach = apps.get_model("conversations", "Turn"), apps.get_model("conversations", "Breach")
    blocked = Turn.objects.filter(sandbox=False).exclude(rule="").values_list("pk", "findings").iterator()
    breaches = (Breach(turn_id=pk, rule=rule) for pk, found in blocked for rule in {one["rule"] for one in found})
    while batch := list(islice(breaches, 1000)):
        Breach.objects.bulk_create(batch)


def mark_imported(apps: Apps, _editor: object) -> None:
    Conversation, Item = apps.get_model("conversations", "Conversation"), apps.get_model("reviews", "Item")
    for conversation in Conversation.objects.exclude(imported_digests=[]).iterator():
        # It may have gone on live since. There is a digest for each imported row, and one for none.
        rows = [(pk, 0) for pk in conversation.entries.values_list("pk", flat=True)]
        rows += conversation.turns.values_list("last_entry_id", "pk")
        imported = [turn for _, turn in sorted(rows)[: len(conversation.imported_digests) - 1]]
        turns = conversation.turns.filter(pk__lte=max(imported, default=0)).exclude(rule="")
        turns.update(watched=True)
        Item.objects.filter(pk__in=turns.values("item")).update(standing="sent")


class Migration(migrations.Migration):
    dependencies = [("conversations", "0004_watch_mode"), ("reviews", "0002_watch_mode")]
    operations = [migrations.RunPython(list_breaches), migrations.RunPython(mark_imported)]
