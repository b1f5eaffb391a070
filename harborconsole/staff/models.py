from collections.abc import Iterator
from datetime import datetime

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower


class Role(models.TextChoices):
    OPERATOR = "operator", "Operator"
    DESIGNER = "designer", "Designer"
    OWNER = "owner", "Claims owner"
    AUDITOR = "auditor", "Auditor"


class User(AbstractUser):
    role = models.CharField(max_length=20, choices=Role, default=Role.OPERATOR)
    time_zone = models.CharField(max_length=64, blank=True)
    shortcuts = models.BooleanField("use keyboard shortcuts", default=True)
    # How often every sign-in of theirs has been ended.
    sign_outs = models.PositiveIntegerField(default=0)
    # An earlier release let "Olga" be added beside "olga". She keeps that name until it is changed.
    is_namesake = models.BooleanField(default=False)
    uses_single_sign_on = models.BooleanField(default=False)
    # Who they are to the provider. Both are empty until they first come from it.
    issuer = models.CharField(max_length=255, blank=True)
    subject = models.CharField(max_length=255, blank=True)

    class Meta:
        ordering = ["username"]
        constraints = [
            models.UniqueConstraint(Lower("username"), name="one_person_a_name", condition=models.Q(is_namesake=False)),
            models.UniqueConstraint(
                fields=["issuer", "subject"], name="one_person_an_identity", condition=~models.Q(issuer="")
            ),
        ]

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    def end_sign_ins(self) -> None:
        User.objects.filter(pk=self.pk).update(sign_outs=models.F("sign_outs") + 1)
        self.refresh_from_db(fields=["sign_outs"])

    def get_session_auth_hash(self) -> str:
        """Django ends a sign-in whose copy of this no longer matches."""
        return self._since_last_sign_out(super().get_session_auth_hash())

    def get_session_auth_fallback_hash(self) -> Iterator[str]:
        return map(self._since_last_sign_out, super().get_session_auth_fallback_hash())

    def _since_last_sign_out(self, password_hash: str) -> str:
        # Unchanged until the first, so that an upgrade signs nobody out.
        return f"{password_hash}:{self.sign_outs}" if self.sign_outs else password_hash


class SignInSettings(models.Model):
    """There is one row."""

    requires_second_factor = models.BooleanField("require a second factor with every password", default=False)

    class Meta:
        constraints = [models.CheckConstraint(name="one_row_of_sign_in_settings", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return "Signing in"

    @classmethod
    def current(cls) -> "SignInSettings":
        return cls.objects.first() or cls(pk=1)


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
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.name} (API)"

    def is_in_force(self, now: datetime) -> bool:
        return self.revoked_at is None and (self.expires_at is None or now < self.expires_at)
