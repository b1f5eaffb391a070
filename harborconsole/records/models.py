from datetime import datetime, timedelta

from django.db import models

from guards import is_stale
from harborconsole.core.append_only import AppendOnly
from harborconsole.reviews.problems import Party


class Account(models.Model):
    number = models.CharField(max_length=80, unique=True)
    name = models.CharField(max_length=200)
    # A designer's copy of an account. It is kept out of every list, queue and figure.
    sandbox = models.BooleanField(default=False)
    original = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    @property
    def party(self) -> Party:
        return Party(self.number, self.name, self.sandbox)


class RecordType(models.TextChoices):
    POLICY_STATUS = "policy_status", "Policy status"
    CLAIM_PROGRESS = "claim_progress", "Claim progress"
    COVERAGE_DECISION = "coverage_decision", "Coverage decision"


class NumberedRecord(models.Model):
    account = models.ForeignKey(Account, models.PROTECT)
    number = models.CharField(max_length=80, db_index=True)
    sandbox = models.BooleanField(default=False)
    current = models.ForeignKey("Observation", models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.number

    @property
    def kind(self) -> str:
        return str(self._meta.model_name)


class PoliciesOnRecord(models.Manager["Policy"]):
    def get_queryset(self) -> models.QuerySet["Policy"]:
        return super().get_queryset().filter(removed_at=None)


class Policy(NumberedRecord):
    product = models.CharField(max_length=80)
    effective_from = models.DateField(null=True, blank=True)
    effective_to = models.DateField(null=True, blank=True)
    # A sandbox's copy reads the billing history of the policy that it was copied from.
    original = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    removed_at = models.DateTimeField(null=True, blank=True)

    objects = PoliciesOnRecord()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_real_policy_per_number", fields=["number"], condition=models.Q(sandbox=False, removed_at=None)
            ),
            models.UniqueConstraint(
                name="one_policy_per_account_and_number",
                fields=["account", "number"],
                condition=models.Q(removed_at=None),
            ),
        ]

    def is_held_by(self, account: Account) -> bool:
        return self.removed_at is None and self.account_id == account.pk


class Claim(NumberedRecord):
    policy = models.ForeignKey(Policy, models.PROTECT, related_name="claims")
    loss = models.TextField()
    decision = models.ForeignKey("Decision", models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_real_claim_per_number", fields=["number"], condition=models.Q(sandbox=False)
            ),
            models.UniqueConstraint(name="one_claim_per_account_and_number", fields=["account", "number"]),
        ]

    def standing_decisions(self) -> list["Decision"]:
        """The main one, and then the latest additional one for each scope."""
        if self.decision is None:
            return []
        additional = self.decisions.filter(is_additional=True).order_by("decided_at", "pk")
        latest = {decision.applies_to.lower(): decision for decision in additional}.values()
        replaced = {decision.replaces_id for decision in additional}
        return [self.decision, *(decision for decision in latest if decision.pk not in replaced)]


class Observation(AppendOnly):
    """What a source said of a policy or a claim. `state` is a policy's state or a claim's stage."""

    policy = models.ForeignKey(Policy, models.PROTECT, null=True, blank=True, related_name="observations")
    claim = models.ForeignKey(Claim, models.PROTECT, null=True, blank=True, related_name="observations")
    record_type = models.CharField(max_length=20, choices=RecordType, blank=True)
    state = models.CharField(max_length=80)
    state_since = models.DateTimeField(null=True, blank=True)
    next_step = models.TextField(blank=True)
    observed_at = models.DateTimeField(null=True, blank=True)
    source = models.CharField(max_length=200)
    recorded_by = models.CharField(max_length=200)
    recorded_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="observes_a_policy_or_a_claim", condition=models.Q(policy=None) ^ models.Q(claim=None)
            )
        ]

    def __str__(self) -> str:
        return self.state

    @property
    def record_id(self) -> int | None:
        return self.policy_id or self.claim_id

    def is_newer_than(self, moment: datetime | None) -> bool:
        """An observation with no time is older than any that has one."""
        return self.observed_at is not None and (moment is None or self.observed_at > moment)

    def is_stale(self, window: timedelta, now: datetime) -> bool:
        return is_stale(self.observed_at, window=window, now=now)


class Decision(AppendOnly):
    class Result(models.TextChoices):
        COVERED = "covered", "Covered"
        PARTLY_COVERED = "partly_covered", "Partly covered"
        NOT_COVERED = "not_covered", "Not covered"

    claim = models.ForeignKey(Claim, models.PROTECT, related_name="decisions")
    reference = models.CharField(max_length=80, db_index=True)
    outcome = models.TextField()
    applies_to = models.CharField(max_length=300, blank=True)
    # Where there is no result, the guard reads the outcome's words.
    result = models.CharField(max_length=20, choices=Result, blank=True)
    # With their currency, if they were given one.
    deductible = models.CharField(max_length=40, blank=True)
    limit = models.CharField(max_length=40, blank=True)
    excluded = models.JSONField(default=list)
    # It stands beside the claim's main decision, and not in its place.
    is_additional = models.BooleanField(default=False)
    replaces = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="replaced_by")
    decided_by = models.CharField(max_length=200)
    decided_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_decision_per_reference", fields=["claim", "reference"])]

    def __str__(self) -> str:
        return self.reference
