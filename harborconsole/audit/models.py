from django.db import models

from harborconsole.core.append_only import AppendOnly


class Event(AppendOnly):
    """Who did what to which subject. `by` is a name, so that the entry outlives the person or key."""

    at = models.DateTimeField()
    action = models.CharField(max_length=60)
    subject = models.CharField(max_length=80)
    by = models.CharField(max_length=200)
    summary = models.TextField()
    note = models.TextField(blank=True)
    data = models.JSONField(default=dict)

    # These are empty until the entry is sealed. `seals.py` explains them.
    position = models.BigIntegerField(null=True, blank=True, unique=True)
    salt = models.CharField(max_length=32, blank=True)
    words_digest = models.CharField(max_length=64, blank=True)
    seal = models.CharField(max_length=64, blank=True)
    reworded_in = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+", db_index=False)

    class Meta:
        indexes = [models.Index(fields=["subject", "id"])]

    def __str__(self) -> str:
        return f"{self.by}: {self.summary}"
