import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("records", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.SlugField(max_length=60, unique=True)),
                ("label", models.CharField(max_length=100, unique=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Product",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80, unique=True)),
                ("loss_types", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.CharField(max_length=40, unique=True)),
                ("conversation_id", models.BigIntegerField(db_index=True)),
                (
                    "loss_type",
                    models.CharField(
                        choices=[
                            ("theft", "Theft"),
                            ("water damage", "Water damage"),
                            ("storm damage", "Storm damage"),
                            ("accidental damage", "Accidental damage"),
                            ("collision", "Collision"),
                        ],
                        max_length=30,
                    ),
                ),
                ("loss_date", models.DateField()),
                ("loss_summary", models.TextField()),
                (
                    "waits_on",
                    models.CharField(
                        choices=[
                            ("files", "Waiting for files"),
                            ("confirmation", "Waiting for the customer"),
                            ("filing", "Waiting to be filed"),
                            ("done", "Filed"),
                        ],
                        db_index=True,
                        default="confirmation",
                        max_length=15,
                    ),
                ),
                ("started_at", models.DateTimeField()),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="drafts", to="records.account"
                    ),
                ),
                (
                    "policy",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="drafts", to="records.policy"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file_id", models.CharField(max_length=40, unique=True)),
                ("conversation_id", models.BigIntegerField(db_index=True)),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(max_length=200, upload_to="")),
                ("preview", models.FileField(blank=True, max_length=200, upload_to="")),
                ("content_type", models.CharField(blank=True, max_length=40)),
                ("size", models.PositiveIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("uploaded_at", models.DateTimeField()),
                (
                    "state",
                    models.CharField(
                        choices=[("processing", "Scanning"), ("received", "Received"), ("failed", "Failed")],
                        default="processing",
                        max_length=12,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("left_out", models.BooleanField(default=False)),
                (
                    "scanner",
                    models.CharField(
                        choices=[
                            ("builtin", "The built-in check, which opens the file and is no malware scan"),
                            ("clamd", "ClamAV"),
                            ("external", "An external scanner"),
                        ],
                        max_length=10,
                    ),
                ),
                ("scan_error", models.CharField(blank=True, max_length=200)),
                ("due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.account"
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="intake.document"
                    ),
                ),
                (
                    "draft",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="uploads",
                        to="intake.draft",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("content", models.JSONField()),
                ("read_back", models.TextField(blank=True)),
                ("at", models.DateTimeField()),
                (
                    "draft",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="versions", to="intake.draft"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reference", models.CharField(blank=True, db_index=True, max_length=80)),
                ("at", models.DateTimeField()),
                ("due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "draft",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="submission", to="intake.draft"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="intake.version"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Confirmation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("confirmed", models.BooleanField()),
                ("at", models.DateTimeField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="answers", to="intake.version"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Requirement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "loss_type",
                    models.CharField(
                        choices=[
                            ("theft", "Theft"),
                            ("water damage", "Water damage"),
                            ("storm damage", "Storm damage"),
                            ("accidental damage", "Accidental damage"),
                            ("collision", "Collision"),
                        ],
                        max_length=30,
                    ),
                ),
                ("may_follow", models.BooleanField(default=True)),
                ("document", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="intake.document")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("loss_type", "document"), name="a_document_is_required_once")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("draft", "number"), name="one_row_per_draft_version"),
        ),
    ]
