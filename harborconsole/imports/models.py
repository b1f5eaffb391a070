from django.db import models


class Kind(models.TextChoices):
    ACCOUNTS = "accounts", "Accounts"
    POLICIES = "policies", "Policies"
    CLAIMS = "claims", "Claims"
    DECISIONS = "decisions", "Coverage decisions"
    BILLING = "billing", "Billing observations"
    CONVERSATIONS = "conversations", "Conversations"


class DateOrder(models.TextChoices):
    DAY_FIRST = "day-first", "Day first: 03/04/2026 is 3 April"
    MONTH_FIRST = "month-first", "Month first: 03/04/2026 is March 4"


class Import(models.Model):
    """A file that was uploaded in the browser. The worker previews it, and applies it once a person says so."""

    class State(models.TextChoices):
        CHECKING = "checking", "Checking"
        AMBIGUOUS = "ambiguous", "Needs a choice"
        REFUSED = "refused", "Refused"
        READY = "ready", "Ready to apply"
        APPLYING = "applying", "Applying"
        DONE = "done", "Applied"

    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="imports/%Y/%m", max_length=300)
    date_order = models.CharField(max_length=12, choices=DateOrder, blank=True)
    # What a person has matched the file's headings and words to.
    chosen_columns = models.JSONField(default=dict)
    chosen_words = models.JSONField(default=dict)
    time_zone = models.CharField(max_length=64)
    by = models.CharField(max_length=200)
    at = models.DateTimeField()

    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    added = models.PositiveIntegerField(default=0)
    problems = models.JSONField(default=list)
    replaced = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    sample = models.JSONField(default=list)
    # Pairs of a heading and its column, since PostgreSQL keeps an object's keys in an order of its own.
    columns = models.JSONField(default=list)
    words = models.JSONField(default=dict)
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    attempts = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    @property
    def can_be_matched(self) -> bool:
        return bool(self.columns) and self.state in (self.State.READY, self.State.REFUSED)

    @property
    def is_running(self) -> bool:
        return self.state in (self.State.CHECKING, self.State.APPLYING)
