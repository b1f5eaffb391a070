from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("intake", "0002_word_search"),
    ]

    operations = [
        migrations.AlterField(
            model_name="draft",
            name="conversation_id",
            field=models.BigIntegerField(blank=True, db_index=True, null=True),
        ),
        migrations.AlterField(
            model_name="upload",
            name="conversation_id",
            field=models.BigIntegerField(blank=True, db_index=True, null=True),
        ),
    ]
