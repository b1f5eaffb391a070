from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("operations", "0003_load_totals"),
    ]

    operations = [
        migrations.AddField(
            model_name="storedanswer",
            name="about",
            field=models.CharField(blank=True, db_index=True, max_length=220),
        ),
    ]
