from datetime import datetime

from django.db import models

from guards import ledger
from harborconsole.core.append_only import AppendOnly
from harborconsole.records.models import Policy
from harborconsole.staff.models import ApiKey


class Subject(models.Model):
    """One payment, invoice or policy, as one source reports it, at one revision."""

    policy = models.ForeignKey(Policy, models.PROTECT, related_name="+", db_index=False)
    source = models.CharField(max_length=10)
    subject = models.CharField(max_length=200)
    revision = models.BigIntegerField()

    class Meta:
        abstract = True

    @property
    def line_key(self) -> tuple[int, str, str]:
        return self.policy_id, self.source, self.subject

    @property
    def revision_key(self) -> tuple[int, str, str, int]:
        return self.policy_id, self.source, self.subject, self.revision

    @property
    def same_line(self) -> dict[str, object]:
        return {"policy_id": self.policy_id, "source": self.source, "subject": self.subject}


class Observation(Subject, AppendOnly):
    """The first delivery of one state of one revision. The ids give the order of arrival."""

    state = models.CharField(max_length=10)
    observed_at = models.DateTimeField()
    received_at = models.DateTimeField()
    sender = models.CharField(max_length=200)
    key = models.ForeignKey(ApiKey, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_row_per_revision_and_state", fields=["policy", "source", "subject", "revision", "state"]
            )
        ]

    def __str__(self) -> str:
        return f"{self.source} {self.revision} {self.state}"


class Line(Subject):
    """A subject's highest revision, so that neither a new observation nor a report reads the history."""

    # When each state of that revision was last observed. A duplicate renews it.
    states = models.JSONField()
    observed_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_line_per_subject", fields=["policy", "source", "subject"])]
        indexes = [models.Index(fields=["policy", "source", "observed_at"])]

    def __str__(self) -> str:
        return f"{self.source} {self.subject}"

    @property
    def seen(self) -> dict[str, datetime]:
        return {state: datetime.fromisoformat(at) for state, at in self.states.items()}


class Conflict(Subject):
    is_open = models.BooleanField(default=True)
    # The states that the last resolution explained, and the one that it let stand.
    explained = models.JSONField(default=list)
    standing = models.CharField(max_length=10, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_conflict_per_revision", fields=["policy", "source", "subject", "revision"]
            )
        ]

    def __str__(self) -> str:
        return f"{self.source} revision {self.revision}"

    def observations(self) -> models.QuerySet[Observation]:
        return Observation.objects.filter(**self.same_line, revision=self.revision).order_by("pk")


def revision_of(states: dict[str, datetime], conflict: Conflict | None) -> ledger.Revision:
    return (
        ledger.Revision(states, frozenset(conflict.explained), conflict.standing)
        if conflict
        else ledger.Revision(states)
    )


class Resolution(AppendOnly):
    conflict = models.ForeignKey(Conflict, models.PROTECT, related_name="resolutions")
    standing = models.CharField(max_length=10, blank=True)
    reason = models.TextField()
    reference = models.CharField(max_length=200)
    by = models.CharField(max_length=200)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"“{self.standing}” stands" if self.standing else "the source withdrew its observations"
