from django.contrib.auth.models import AbstractUser
from django.db import models


class Role(models.TextChoices):
    OPERATOR = "operator", "Operator"
    DESIGNER = "designer", "Designer"
    OWNER = "owner", "Claims owner"
    AUDITOR = "auditor", "Auditor"


class User(AbstractUser):
    role = models.CharField(max_length=20, choices=Role, default=Role.OPERATOR)
    time_zone = models.CharField(max_length=64, blank=True)
    shortcuts = models.BooleanField("use keyboard shortcuts", default=True)

    class Meta:
        ordering = ["username"]

    def __str__(self) -> str:
        return self.get_full_name() or self.username


class Scope(models.TextChoices):
    CONVERSATIONS = "conversations", "Conversations: turns, tools, uploads and confirmations"
    RECORDS = "records", "Records: accounts, policies, claims and observations"
    DECISIONS = "decisions", "Coverage decisions"
    BILLING = "billing", "Billing observations, of the sources below"
    SCANS = "scans", "Scan results"
    REVIEWS = "reviews", "Review items"
    METRICS = "metrics", "Metrics"


class Mode(models.TextChoices):
    ENFORCE = "enforce", "Enforce: withhold what breaks a rule"
    WATCH = "watch", "Watch: check and store, and withhold nothing"


class ApiKey(models.Model):
    """Only a digest of the secret is stored."""

    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=12)
    scopes = models.JSONField(default=list)
    sources = models.JSONField(default=list)
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.ENFORCE)
    requests_per_minute = models.PositiveIntegerField(null=True, blank=True)
    created_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.name} (API)"
