import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("conversations", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Case",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True)),
                ("now", models.DateTimeField()),
                ("messages", models.JSONField()),
                ("expected", models.JSONField()),
                ("author", models.CharField(max_length=200)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(unique=True)),
                ("contracts", models.JSONField(default=dict)),
                ("never_say", models.JSONField(default=list)),
                ("approved", models.JSONField(default=list)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("proposed", "Proposed"),
                            ("live", "Live"),
                            ("retired", "Was live"),
                            ("withdrawn", "Never released"),
                        ],
                        max_length=10,
                    ),
                ),
                ("note", models.CharField(max_length=300)),
                ("author", models.CharField(max_length=200)),
                ("written_at", models.DateTimeField()),
                ("released_by", models.CharField(blank=True, max_length=200)),
                ("released_at", models.DateTimeField(blank=True, null=True)),
                (
                    "base",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="studio.version",
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="Replay",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("window_hours", models.JSONField()),
                ("baseline_hours", models.JSONField()),
                ("started_by", models.CharField(max_length=200)),
                ("started_at", models.DateTimeField()),
                ("first_turn_id", models.BigIntegerField()),
                ("last_turn_id", models.BigIntegerField()),
                ("total", models.PositiveIntegerField()),
                ("done", models.PositiveIntegerField(default=0)),
                ("done_up_to_id", models.BigIntegerField(default=0)),
                ("cases_passed", models.PositiveIntegerField(blank=True, null=True)),
                ("case_failures", models.JSONField(default=list)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "baseline",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="studio.version"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="replays", to="studio.version"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("blocked", "Newly blocked"),
                            ("allowed", "Newly allowed"),
                            ("fallback", "Fallback changes"),
                        ],
                        max_length=10,
                    ),
                ),
                ("before", models.TextField()),
                ("after", models.TextField()),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="conversations.turn"
                    ),
                ),
                (
                    "replay",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="studio.replay"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("replay", "turn"), name="one_change_per_turn")],
            },
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["live", "proposed"])),
                fields=("state",),
                name="one_live_and_one_proposed_version",
            ),
        ),
    ]
