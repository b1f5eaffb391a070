from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models


class Queue(models.TextChoices):
    BLOCKED = "blocked_replies", "Blocked replies"
    STALE = "stale_observations", "Stale observations"
    SCANNING = "scanning_attachments", "Scanning attachments"
    CONFLICTS = "conflicted_revisions", "Conflicted revisions"
    REQUESTS = "requests", "Requests"


class State(models.TextChoices):
    OPEN = "open", "Open"
    ROUTED = "routed", "Routed"
    RESOLVED = "resolved", "Resolved"


UNRESOLVED = (State.OPEN, State.ROUTED)


class ItemOutcome(models.TextChoices):
    NO_ACTION = "no_action", "No action needed"
    CUSTOMER_CONTACTED = "customer_contacted", "Customer contacted"
    RECORD_CORRECTED = "record_corrected", "Record corrected"
    ASSISTANT_FIXED = "assistant_fixed", "Assistant fixed"
    DUPLICATE = "duplicate", "Duplicate"
    SETTLED = "settled", "Its cause has ended"


class Standing(models.TextChoices):
    """Where the item leaves its customer. It is empty where no customer expects anything of it."""

    WAITING = "waiting", "Customer waiting"
    ANSWERED = "answered", "Answered, not yet told"
    TOLD = "told", "Customer told"
    MENDED = "mended", "Mended by the assistant"
    SENT = "sent", "Only watched: the customer got it"


class Team(models.Model):
    name = models.CharField(max_length=80, unique=True)
    slug = models.SlugField(max_length=80, unique=True)
    email = models.EmailField("e-mail address", blank=True)
    webhook_url = models.CharField(
        "webhook URL", max_length=500, blank=True, validators=[URLValidator(["http", "https"])]
    )
    webhook_secret = models.CharField(max_length=80)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class QueueSettings(models.Model):
    queue = models.CharField(max_length=30, choices=Queue, primary_key=True)
    default_team = models.ForeignKey(Team, models.PROTECT, related_name="+")
    due_hours = models.PositiveIntegerField(
        "due after, in hours", validators=[MinValueValidator(1), MaxValueValidator(24 * 366)]
    )

    def __str__(self) -> str:
        return self.get_queue_display()


class Item(models.Model):
    """One problem. Its opener chooses `key`, `kind` and `subject_id`, and alone knows what they mean."""

    key = models.CharField(max_length=120, unique=True)
    queue = models.CharField(max_length=30, choices=Queue)
    kind = models.CharField(max_length=30)
    subject_id = models.BigIntegerField()
    title = models.CharField(max_length=300)
    rule = models.CharField(max_length=20, blank=True)
    wording = models.CharField(max_length=200, blank=True)
    # Equal for wordings that differ only in their numbers or letter case.
    wording_key = models.CharField(max_length=16, blank=True)
    account = models.CharField(max_length=200, blank=True)
    customer = models.CharField(max_length=200, blank=True)
    reference = models.CharField(max_length=80, blank=True)
    # Such an item ends when its cause does, and cannot be waved through.
    closes_itself = models.BooleanField(default=False)
    standing = models.CharField(max_length=10, choices=Standing, blank=True)

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    version = models.PositiveIntegerField(default=1)
    team = models.ForeignKey(Team, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    reserved_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    reserved_until = models.DateTimeField(null=True, blank=True)
    opened_at = models.DateTimeField()
    due_at = models.DateTimeField()
    resolved_at = models.DateTimeField(null=True, blank=True)
    seconds_to_resolve = models.BigIntegerField(null=True, blank=True)
    outcome = models.CharField(max_length=30, choices=ItemOutcome, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["state", "queue", "due_at", "opened_at"]),
            models.Index(fields=["state", "queue", "rule", "wording_key"]),
            models.Index(fields=["state", "team", "due_at"]),
            models.Index(fields=["resolved_at", "queue", "seconds_to_resolve"]),
            models.Index(fields=["reserved_by"], name="reserved_items", condition=models.Q(reserved_by__isnull=False)),
            models.Index(fields=["reference"]),
            models.Index(fields=["account"]),
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"


class Delivery(models.Model):
    """A routing on its way to a team's mailbox or webhook."""

    class Channel(models.TextChoices):
        EMAIL = "email", "E-mail"
        WEBHOOK = "webhook", "Webhook"

    item = models.ForeignKey(Item, models.PROTECT, related_name="deliveries")
    team = models.ForeignKey(Team, models.PROTECT, related_name="+")
    channel = models.CharField(max_length=10, choices=Channel)
    message_id = models.CharField(max_length=40, unique=True)
    payload = models.JSONField()
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    sent_at = models.DateTimeField(null=True, blank=True)
    error = models.CharField(max_length=200, blank=True)

    class Meta:
        indexes = [models.Index(fields=["id"], name="failing_deliveries", condition=~models.Q(error=""))]

    def __str__(self) -> str:
        return f"{self.get_channel_display()} to {self.team}"
