import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Team",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80, unique=True)),
                ("slug", models.SlugField(max_length=80, unique=True)),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail address")),
                (
                    "webhook_url",
                    models.CharField(
                        blank=True,
                        max_length=500,
                        validators=[django.core.validators.URLValidator(["http", "https"])],
                        verbose_name="webhook URL",
                    ),
                ),
                ("webhook_secret", models.CharField(max_length=80)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=120, unique=True)),
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("blocked_replies", "Blocked replies"),
                            ("stale_observations", "Stale observations"),
                            ("scanning_attachments", "Scanning attachments"),
                            ("conflicted_revisions", "Conflicted revisions"),
                            ("requests", "Requests"),
                        ],
                        max_length=30,
                    ),
                ),
                ("kind", models.CharField(max_length=30)),
                ("subject_id", models.BigIntegerField()),
                ("title", models.CharField(max_length=300)),
                ("rule", models.CharField(blank=True, max_length=20)),
                ("wording", models.CharField(blank=True, max_length=200)),
                ("wording_key", models.CharField(blank=True, max_length=16)),
                ("account", models.CharField(blank=True, max_length=200)),
                ("customer", models.CharField(blank=True, max_length=200)),
                ("reference", models.CharField(blank=True, max_length=80)),
                ("closes_itself", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("routed", "Routed"), ("resolved", "Resolved")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("reserved_until", models.DateTimeField(blank=True, null=True)),
                ("opened_at", models.DateTimeField()),
                ("due_at", models.DateTimeField()),
                ("resolved_at", models.DateTimeField(blank=True, null=True)),
                ("seconds_to_resolve", models.BigIntegerField(blank=True, null=True)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("no_action", "No action needed"),
                            ("customer_contacted", "Customer contacted"),
                            ("record_corrected", "Record corrected"),
                            ("assistant_fixed", "Assistant fixed"),
                            ("duplicate", "Duplicate"),
                            ("settled", "Its cause has ended"),
                        ],
                        max_length=30,
                    ),
                ),
                (
                    "assignee",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "reserved_by",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="reviews.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="QueueSettings",
            fields=[
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("blocked_replies", "Blocked replies"),
                            ("stale_observations", "Stale observations"),
                            ("scanning_attachments", "Scanning attachments"),
                            ("conflicted_revisions", "Conflicted revisions"),
                            ("requests", "Requests"),
                        ],
                        max_length=30,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "due_hours",
                    models.PositiveIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8784),
                        ],
                        verbose_name="due after, in hours",
                    ),
                ),
                (
                    "default_team",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="reviews.team"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("channel", models.CharField(choices=[("email", "E-mail"), ("webhook", "Webhook")], max_length=10)),
                ("message_id", models.CharField(max_length=40, unique=True)),
                ("payload", models.JSONField()),
                ("due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("sent_at", models.DateTimeField(blank=True, null=True)),
                ("error", models.CharField(blank=True, max_length=200)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="deliveries", to="reviews.item"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="reviews.team"),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["state", "queue", "due_at", "opened_at"], name="reviews_ite_state_73ed87_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["state", "queue", "rule", "wording_key"], name="reviews_ite_state_91f613_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["state", "team", "due_at"], name="reviews_ite_state_e938a3_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                fields=["resolved_at", "queue", "seconds_to_resolve"], name="reviews_ite_resolve_104b8f_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("reserved_by__isnull", False)), fields=["reserved_by"], name="reserved_items"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["reference"], name="reviews_ite_referen_4ae86f_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["account"], name="reviews_ite_account_1849a0_idx"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("error", ""), _negated=True), fields=["id"], name="failing_deliveries"
            ),
        ),
    ]
