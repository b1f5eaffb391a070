import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="DeskSettings",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "claim_hours",
                    models.PositiveIntegerField(
                        default=24,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8784),
                        ],
                        verbose_name="claim status, in hours",
                    ),
                ),
                (
                    "policy_hours",
                    models.PositiveIntegerField(
                        default=24,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8784),
                        ],
                        verbose_name="policy status, in hours",
                    ),
                ),
                (
                    "billing_payment_hours",
                    models.PositiveIntegerField(
                        default=24,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8784),
                        ],
                        verbose_name="billing: payments, in hours",
                    ),
                ),
                (
                    "billing_invoice_hours",
                    models.PositiveIntegerField(
                        default=24,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8784),
                        ],
                        verbose_name="billing: invoices, in hours",
                    ),
                ),
                (
                    "billing_policy_hours",
                    models.PositiveIntegerField(
                        default=24,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8784),
                        ],
                        verbose_name="billing: policy, in hours",
                    ),
                ),
                (
                    "report_contract",
                    models.CharField(
                        choices=[
                            ("separate_sources", "Separate sources: only a doubtful source is unknown"),
                            ("whole_report", "Whole report: one doubtful source withholds all three"),
                        ],
                        default="separate_sources",
                        max_length=20,
                        verbose_name="default billing contract",
                    ),
                ),
                (
                    "stuck_scan_minutes",
                    models.PositiveIntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8784),
                        ],
                        verbose_name="a scan is stuck after, in minutes",
                    ),
                ),
                (
                    "spot_check_percent",
                    models.PositiveIntegerField(
                        default=5,
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="allowed replies offered for spot checks, in percent",
                    ),
                ),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_row_of_desk_settings")],
            },
        ),
    ]
