from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("accounts", "Accounts"),
                            ("policies", "Policies"),
                            ("claims", "Claims"),
                            ("billing", "Billing observations"),
                            ("conversations", "Conversations"),
                        ],
                        max_length=20,
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(max_length=300, upload_to="imports/%Y/%m")),
                (
                    "date_order",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("day-first", "Day first: 03/04/2026 is 3 April"),
                            ("month-first", "Month first: 03/04/2026 is March 4"),
                        ],
                        max_length=12,
                    ),
                ),
                ("time_zone", models.CharField(max_length=64)),
                ("by", models.CharField(max_length=200)),
                ("at", models.DateTimeField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("checking", "Checking"),
                            ("ambiguous", "Needs a choice"),
                            ("refused", "Refused"),
                            ("ready", "Ready to apply"),
                            ("applying", "Applying"),
                            ("done", "Applied"),
                        ],
                        default="checking",
                        max_length=10,
                    ),
                ),
                ("total", models.PositiveIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                ("added", models.PositiveIntegerField(default=0)),
                ("problems", models.JSONField(default=list)),
                ("replaced", models.JSONField(default=list)),
                ("sample", models.JSONField(default=list)),
                ("due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
            ],
        ),
    ]
