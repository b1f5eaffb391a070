from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0010_masks_and_event_ids"),
        ("reviews", "0006_batches_by_item"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("open_item__isnull", False)), fields=["open_item"], name="retrying_conversations"
            ),
        ),
    ]
