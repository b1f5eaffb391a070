"""Index what was said, without its accents, and count the turns that the overview still shows."""

from collections import Counter
from datetime import timedelta

from django.apps.registry import Apps
from django.db import migrations
from django.utils import timezone

from harborconsole.core.fulltext import FullTextIndex


def count_turns(apps: Apps, _editor: object) -> None:
    Turn, QuarterHour = apps.get_model("conversations", "Turn"), apps.get_model("conversations", "QuarterHour")
    recent = Turn.objects.filter(sandbox=False, at__gte=timezone.now() - timedelta(days=16))
    counts = Counter(
        (at.replace(minute=at.minute // 15 * 15, second=0, microsecond=0), "watch" if watched else action, rule)
        for at, watched, action, rule in recent.values_list("at", "watched", "action", "rule").iterator()
    )
    QuarterHour.objects.bulk_create(
        QuarterHour(start=start, action=action, rule=rule, turns=turns)
        for (start, action, rule), turns in counts.items()
    )


class Migration(migrations.Migration):
    dependencies = [("conversations", "0008_quarter_hours")]
    operations = [
        migrations.RunPython(FullTextIndex("conversations_turn", "reply", where="NOT sandbox").create),
        migrations.RunPython(
            FullTextIndex("conversations_entry", "text", where="NOT is_result AND NOT is_earlier_reply").create
        ),
        migrations.RunPython(count_turns),
    ]
