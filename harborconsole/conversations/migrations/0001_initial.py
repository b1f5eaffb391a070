import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("reviews", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("sandbox", models.BooleanField(default=False)),
                ("account", models.CharField(blank=True, db_index=True, max_length=200)),
                ("started_at", models.DateTimeField()),
                ("blocked_in_a_row", models.PositiveSmallIntegerField(default=0)),
                ("imported_digests", models.JSONField(default=list)),
                (
                    "open_item",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="reviews.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                ("is_result", models.BooleanField(default=False)),
                ("text", models.TextField(blank=True)),
                ("tool", models.CharField(blank=True, max_length=200)),
                ("arguments_json", models.TextField(blank=True)),
                ("result_json", models.TextField(blank=True)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="conversations.conversation",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Handoff",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("coverage_question", "Coverage question"),
                            ("callback", "Callback"),
                            ("intake_desk", "Intake help"),
                        ],
                        max_length=20,
                    ),
                ),
                ("about", models.CharField(db_index=True, max_length=80)),
                ("description", models.TextField(blank=True)),
                ("fingerprint", models.CharField(max_length=64)),
                ("reference", models.CharField(max_length=40, unique=True)),
                ("at", models.DateTimeField()),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="handoffs",
                        to="conversations.conversation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reference", models.CharField(max_length=100)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="mentions",
                        to="conversations.conversation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("action", models.CharField(max_length=10)),
                ("rule", models.CharField(blank=True, max_length=20)),
                ("within_ms", models.PositiveIntegerField()),
                ("turns", models.BigIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("day", "action", "rule", "within_ms"), name="one_tally_per_bucket")
                ],
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("last_entry_id", models.BigIntegerField()),
                ("at", models.DateTimeField()),
                ("reply", models.TextField(blank=True)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("allow", "Allowed"),
                            ("retry", "Blocked, and sent back to the model"),
                            ("replace", "Blocked, and replaced"),
                        ],
                        max_length=10,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("feedback", models.TextField(blank=True)),
                ("findings", models.JSONField(default=list)),
                ("rule", models.CharField(blank=True, max_length=20)),
                ("contract_version", models.PositiveIntegerField()),
                ("spot_check", models.BooleanField(default=False)),
                ("sandbox", models.BooleanField(default=False)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="conversations.conversation",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="reviews.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("was_allowed", models.BooleanField()),
                ("guard_was_right", models.BooleanField()),
                ("by", models.CharField(max_length=200)),
                ("at", models.DateTimeField()),
                (
                    "turn",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="mark", to="conversations.turn"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(fields=("name", "sandbox"), name="one_conversation_per_name"),
        ),
        migrations.AddConstraint(
            model_name="handoff",
            constraint=models.UniqueConstraint(fields=("conversation", "fingerprint"), name="one_handoff_per_request"),
        ),
        migrations.AddConstraint(
            model_name="mention",
            constraint=models.UniqueConstraint(fields=("reference", "conversation"), name="one_mention_per_reference"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["at"], name="conversatio_at_72b29b_idx"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["rule", "at"], name="conversatio_rule_32d506_idx"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(condition=models.Q(("spot_check", True)), fields=["at"], name="spot_checks"),
        ),
        migrations.AddIndex(
            model_name="mark",
            index=models.Index(fields=["was_allowed", "guard_was_right"], name="conversatio_was_all_a8196b_idx"),
        ),
    ]
