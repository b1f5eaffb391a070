from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

_UP_TO_A_CENTURY = [MinValueValidator(1), MaxValueValidator(36_500)]


class Retention(models.Model):
    """How many days things are kept. Empty is for ever. There is one row."""

    conversation_days = models.PositiveIntegerField(
        "conversations, in days",
        null=True,
        blank=True,
        validators=_UP_TO_A_CENTURY,
        help_text="From the last thing that happened. Their items, and drafts and files that were never filed, go too.",
    )
    file_days = models.PositiveIntegerField(
        "files, in days",
        null=True,
        blank=True,
        validators=_UP_TO_A_CENTURY,
        help_text="Customers' documents and imported files, from their upload. A report still lists its files' names.",
    )
    closed_item_days = models.PositiveIntegerField(
        "closed items, in days",
        null=True,
        blank=True,
        validators=_UP_TO_A_CENTURY,
        help_text="From their closing, with their notes, answers and deliveries.",
    )
    due_at = models.DateTimeField(null=True, blank=True)
    attempts = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.CheckConstraint(name="one_row_of_retention", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return "Retention"

    @classmethod
    def current(cls) -> "Retention":
        return cls.objects.first() or cls(pk=1)

    @classmethod
    def locked(cls) -> "Retention":
        """Removing and placing a hold both take this lock, so nothing is removed once its hold has been placed."""
        return cls.objects.select_for_update().get_or_create(pk=1)[0]


class Hold(models.Model):
    """A legal hold. It names a number and no row, since the guard also serves customers who are not on record."""

    class Kind(models.TextChoices):
        ACCOUNT = "account", "Account"
        CLAIM = "claim", "Claim"

    kind = models.CharField(max_length=10, choices=Kind)
    number = models.CharField(max_length=200)
    reason = models.TextField()
    by = models.CharField(max_length=200)
    at = models.DateTimeField()
    released_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"hold on {self.kind} {self.number}"


class Erasure(models.Model):
    """That a customer was erased. Their number stays here, so that it can be done again after a restore."""

    account = models.CharField(max_length=200)
    by = models.CharField(max_length=200)
    at = models.DateTimeField()
    # Rows of a kind of thing, how many were removed, and how many a hold kept.
    counts = models.JSONField(default=list)
    finished_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    attempts = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_erasure_at_a_time", fields=["account"], condition=models.Q(finished_at=None)
            )
        ]

    def __str__(self) -> str:
        return f"Erasure of {self.account}"


class DiscardedFile(models.Model):
    """A stored file that no row names any longer. This is committed with that change, so no crash leaves it behind."""

    name = models.CharField(max_length=300)

    def __str__(self) -> str:
        return self.name
