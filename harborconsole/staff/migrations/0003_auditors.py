from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("staff", "0002_watch_mode"),
    ]

    operations = [
        migrations.AlterField(
            model_name="user",
            name="role",
            field=models.CharField(
                choices=[
                    ("operator", "Operator"),
                    ("designer", "Designer"),
                    ("owner", "Claims owner"),
                    ("auditor", "Auditor"),
                ],
                default="operator",
                max_length=20,
            ),
        ),
    ]
