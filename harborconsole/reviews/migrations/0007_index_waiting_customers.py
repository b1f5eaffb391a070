from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0011_conversations_by_open_item"),
        ("reviews", "0006_batches_by_item"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="item",
            name="reviews_ite_standin_3182a7_idx",
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                fields=["standing", "state", "opened_at", "decision_reference"], name="reviews_ite_standin_5e23d9_idx"
            ),
        ),
    ]
