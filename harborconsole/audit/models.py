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

    class Meta:
        indexes = [models.Index(fields=["subject", "id"])]

    def __str__(self) -> str:
        return f"{self.by}: {self.summary}"
