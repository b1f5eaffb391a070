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
    ANSWERED = "answered", "Customer answered"
    SETTLED = "settled", "Its cause has ended"


class Standing(models.TextChoices):
    """Where the item leaves its customer. It is empty where no customer expects anything of it."""

    RETRYING = "retrying", "Being retried"
    WAITING = "waiting", "Customer waiting"
    ANSWERED = "answered", "Answered, not yet told"
    TOLD = "told", "Customer told"
    MENDED = "mended", "Mended by the assistant"
    SENT = "sent", "Only watched: the customer got it"


class Urgency(models.IntegerChoices):
    URGENT = 0, "Urgent"
    NORMAL = 1, "Normal"
    LOW = 2, "Low"


class EventType(models.TextChoices):
    """What a team's webhook may ask for, beside the routings that it always gets."""

    OPENED = "review.opened", "An item is opened"
    TAKEN_BACK = "review.taken_back", "An item is taken back from a team"
    ANSWERED = "review.answered", "A customer is answered"
    RESOLVED = "review.resolved", "An item is resolved"
    DECIDED = "decision.recorded", "A decision is recorded"


class Team(models.Model):
    class Workers(models.TextChoices):
        OPERATORS = "operators", "Operators"
        DESIGNERS_TOO = "designers_too", "Operators and designers"

    name = models.CharField(max_length=80, unique=True)
    slug = models.SlugField(max_length=80, unique=True)
    email = models.EmailField("e-mail address", blank=True)
    webhook_url = models.CharField(
        "webhook URL", max_length=500, blank=True, validators=[URLValidator(["http", "https"])]
    )
    webhook_secret = models.CharField(max_length=80)
    events = models.JSONField(default=list)
    worked_by = models.CharField("who works in its inbox", max_length=20, choices=Workers, default=Workers.OPERATORS)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def addresses(self) -> dict[str, str]:
        return {Delivery.Channel.EMAIL: self.email, Delivery.Channel.WEBHOOK: self.webhook_url}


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
    # Equal for wordings that are alike.
    wording_key = models.CharField(max_length=16, blank=True)
    account = models.CharField(max_length=200, blank=True)
    customer = models.CharField(max_length=200, blank=True)
    reference = models.CharField(max_length=80, blank=True)
    # Such an item ends when its cause does, and cannot be waved through.
    closes_itself = models.BooleanField(default=False)
    product = models.CharField(max_length=80, blank=True)
    conversation = models.ForeignKey(
        "conversations.Conversation", models.PROTECT, null=True, blank=True, related_name="items"
    )
    # What the customer was given to ask after it by, and the decision that was recorded in answer.
    request_reference = models.CharField(max_length=40, blank=True)
    decision_reference = models.CharField(max_length=80, blank=True)
    standing = models.CharField(max_length=10, choices=Standing, blank=True)
    answered_at = models.DateTimeField(null=True, blank=True)
    urgency = models.PositiveSmallIntegerField(choices=Urgency, default=Urgency.NORMAL)
    # When the worker is to put it before the triage rules.
    triage_at = models.DateTimeField(null=True, blank=True)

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
            models.Index(fields=["state", "queue", "urgency", "due_at"]),
            models.Index(fields=["state", "queue", "rule", "wording_key"]),
            # All that `WAITING_CUSTOMERS` asks about, so that counting them reads no row.
            models.Index(fields=["standing", "state", "opened_at", "decision_reference"]),
            models.Index(fields=["answered_at"], name="answered_items", condition=models.Q(answered_at__isnull=False)),
            models.Index(fields=["triage_at"], name="items_to_triage", condition=models.Q(triage_at__isnull=False)),
            models.Index(fields=["state", "team", "due_at"]),
            models.Index(fields=["resolved_at", "queue", "seconds_to_resolve"]),
            models.Index(fields=["reserved_by"], name="reserved_items", condition=models.Q(reserved_by__isnull=False)),
            models.Index(fields=["reference"]),
            models.Index(fields=["account"]),
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def is_waiting(self) -> bool:
        """`WAITING_CUSTOMERS`, for one item."""
        return self.standing == Standing.WAITING and (self.state in UNRESOLVED or bool(self.decision_reference))


MOST_URGENT_FIRST = ("urgency", "due_at", "pk")
# Recording a decision resolves its item, and its customer still has to hear of it.
WAITING_CUSTOMERS = models.Q(standing=Standing.WAITING) & (
    models.Q(state__in=UNRESOLVED) | ~models.Q(decision_reference="")
)


class Wording(models.Model):
    """The first wording of a group. Later ones that are like it take its key."""

    rule = models.CharField(max_length=20)
    key = models.CharField(max_length=16)
    words = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_wording_per_key", fields=["rule", "key"])]

    def __str__(self) -> str:
        return self.words


class TriageRule(models.Model):
    """An empty condition holds for every item. The first rule that fits an item decides."""

    name = models.CharField(max_length=80, unique=True)
    position = models.PositiveSmallIntegerField(default=10, help_text="Rules are tried from the lowest number up.")
    queue = models.CharField(max_length=30, choices=Queue, blank=True)
    rule = models.CharField(max_length=20, blank=True)
    product = models.CharField(max_length=80, blank=True)
    standing = models.CharField("outcome", max_length=10, choices=Standing, blank=True)

    team = models.ForeignKey(Team, models.PROTECT, null=True, blank=True, related_name="+", verbose_name="route to")
    urgency = models.PositiveSmallIntegerField(choices=Urgency, default=Urgency.NORMAL)
    closes = models.BooleanField("close it, as needing no action", default=False)

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return f"The triage rule “{self.name}”"

    @property
    def conditions(self) -> dict[str, str]:
        given = {"queue": self.queue, "rule": self.rule, "product": self.product, "standing": self.standing}
        return {name: value for name, value in given.items() if value}


class Batch(models.Model):
    """Many items routed as one action. The worker takes it a few items at a time."""

    class Phase(models.TextChoices):
        ROUTING = "routing", "Being routed"
        ROUTED = "routed", "Routed"
        UNDOING = "undoing", "Being undone"
        UNDONE = "undone", "Undone"

    team = models.ForeignKey(Team, models.PROTECT, related_name="+")
    note = models.TextField(blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField()
    # The filters of the list that it was made from.
    query = models.TextField(blank=True)
    # Each item's id, and the version that its author saw. One value, so that storing a batch is one short write.
    wanted = models.JSONField()
    size = models.PositiveIntegerField()
    # How many of them have been dealt with.
    position = models.PositiveIntegerField(default=0)
    phase = models.CharField(max_length=10, choices=Phase, default=Phase.ROUTING)
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    attempts = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Batch {self.pk}"

    @property
    def is_running(self) -> bool:
        return self.phase in (self.Phase.ROUTING, self.Phase.UNDOING)


class BatchItem(models.Model):
    """What a batch did with one item."""

    class Result(models.TextChoices):
        ROUTED = "routed", "Routed"
        LEFT = "left", "Left alone"
        UNDONE = "undone", "Undone"
        STAYED = "stayed", "Not undone"

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="rows", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="+")
    result = models.CharField(max_length=10, choices=Result)
    # The version that routing gave the item.
    version = models.PositiveIntegerField()
    why = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="an_item_is_in_a_batch_once", fields=["batch", "item"])]
        indexes = [models.Index(fields=["batch", "result"])]

    def __str__(self) -> str:
        return f"{self.batch}, item #{self.item_id}"


class Delivery(models.Model):
    """An event on its way to a team's mailbox or webhook."""

    class Channel(models.TextChoices):
        EMAIL = "email", "E-mail"
        WEBHOOK = "webhook", "Webhook"

    item = models.ForeignKey(Item, models.PROTECT, null=True, blank=True, related_name="deliveries")
    batch = models.OneToOneField(Batch, models.PROTECT, null=True, blank=True, related_name="mail")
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
