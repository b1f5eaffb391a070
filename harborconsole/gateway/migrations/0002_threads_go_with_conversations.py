import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0009_stored_words_and_counts"),
        ("gateway", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="thread",
            name="conversation",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="thread", to="conversations.conversation"
            ),
        ),
    ]
