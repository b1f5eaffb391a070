from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

_UP_TO_A_YEAR = [MinValueValidator(1), MaxValueValidator(24 * 366)]
WINDOWS = ("claim", "policy", "billing_payment", "billing_invoice", "billing_policy")
_FEWEST_DIGITS_IN_A_SHAPE = 6


def _shapes_in(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def validate_shapes(text: str) -> None:
    for shape in _shapes_in(text):
        if shape.count("#") < _FEWEST_DIGITS_IN_A_SHAPE:
            raise ValidationError(
                f"“{shape}” needs at least {_FEWEST_DIGITS_IN_A_SHAPE} digits, each written as #. "
                "A shorter shape would mask amounts and years."
            )


class ReportContract(models.TextChoices):
    SEPARATE = "separate_sources", "Separate sources: only a doubtful source is unknown"
    WHOLE = "whole_report", "Whole report: one doubtful source withholds all three"


class DeskSettings(models.Model):
    """There is one row."""

    claim_hours = models.PositiveIntegerField("claim status, in hours", default=24, validators=_UP_TO_A_YEAR)
    policy_hours = models.PositiveIntegerField("policy status, in hours", default=24, validators=_UP_TO_A_YEAR)
    billing_payment_hours = models.PositiveIntegerField(
        "billing: payments, in hours", default=24, validators=_UP_TO_A_YEAR
    )
    billing_invoice_hours = models.PositiveIntegerField(
        "billing: invoices, in hours", default=24, validators=_UP_TO_A_YEAR
    )
    billing_policy_hours = models.PositiveIntegerField(
        "billing: policy, in hours", default=24, validators=_UP_TO_A_YEAR
    )
    report_contract = models.CharField(
        "default billing contract", max_length=20, choices=ReportContract, default=ReportContract.SEPARATE
    )
    stuck_scan_minutes = models.PositiveIntegerField(
        "a scan is stuck after, in minutes", default=15, validators=_UP_TO_A_YEAR
    )
    spot_check_percent = models.PositiveIntegerField(
        "allowed replies offered for spot checks, in percent", default=5, validators=[MaxValueValidator(100)]
    )
    masked_shapes = models.TextField(
        "more numbers to mask",
        blank=True,
        max_length=2000,
        validators=[validate_shapes],
        help_text="Card, social security, national insurance and bank account numbers are always masked. "
        "Add one shape a line, with # for a digit and @ for a letter: @###-####-####.",
    )
    # The rules that do not follow a key's mode, each with a mode of its own.
    rule_modes = models.JSONField(default=dict)

    class Meta:
        constraints = [models.CheckConstraint(name="one_row_of_desk_settings", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return "Desk settings"

    @classmethod
    def current(cls) -> "DeskSettings":
        return cls.objects.first() or cls(pk=1)

    @property
    def windows(self) -> dict[str, timedelta]:
        return {name: timedelta(hours=getattr(self, f"{name}_hours")) for name in WINDOWS}

    @property
    def secret_shapes(self) -> list[str]:
        return _shapes_in(self.masked_shapes)

    def stuck_before(self, now: datetime) -> datetime:
        return now - timedelta(minutes=self.stuck_scan_minutes)
