from datetime import datetime, timedelta

from django.db import models

_SILENT_FOR = timedelta(seconds=60)


class Heartbeat(models.Model):
    """When a worker last finished a sweep of one job."""

    job = models.CharField(max_length=30, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.job

    @classmethod
    def worker_is_running(cls, now: datetime) -> bool:
        return cls.objects.filter(at__gte=now - _SILENT_FOR).exists()


class StoredAnswer(models.Model):
    """The first answer to a POST that carried an Idempotency-Key."""

    key = models.ForeignKey("staff.ApiKey", models.PROTECT, related_name="+", db_index=False)
    idempotency_key = models.CharField(max_length=255)
    # As in "conversations/c1", so that it goes when that does. It is empty if the address names no one thing.
    about = models.CharField(max_length=220, blank=True, db_index=True)
    request_digest = models.CharField(max_length=64)
    body = models.TextField(blank=True)
    at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_answer_per_idempotency_key", fields=["key", "idempotency_key"])
        ]

    def __str__(self) -> str:
        return self.idempotency_key


class SentForm(models.Model):
    """A form that has acted, or is acting now."""

    digest = models.CharField(max_length=64, unique=True)
    # Where its answer led. It is empty until there is one.
    led_to = models.TextField(blank=True)
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.digest


class LoadTotal(models.Model):
    """A running total of all the web processes, for the metrics."""

    class Name(models.TextChoices):
        SERVED = "served"
        SECONDS_WAITED = "seconds_waited"
        SHED = "shed"
        DROPPED = "dropped"

    name = models.CharField(max_length=20, choices=Name, primary_key=True)
    total = models.FloatField(default=0)

    def __str__(self) -> str:
        return self.name
