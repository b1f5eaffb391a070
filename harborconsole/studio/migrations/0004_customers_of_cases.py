from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studio", "0003_digest_of_the_cases_that_ran"),
    ]

    operations = [
        migrations.AddField(
            model_name="case",
            name="account",
            field=models.CharField(blank=True, max_length=200),
        ),
    ]
