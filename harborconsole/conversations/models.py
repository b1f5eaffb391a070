import json

from django.db import models

from guards import GUARD_FAILED, RULES, Finding
from guards.transcripts import Event, Heard, Returned, Said
from harborconsole.core.append_only import AppendOnly
from harborconsole.reviews.models import Item


class Conversation(models.Model):
    # The caller's id. A sandbox has its own set of them.
    name = models.CharField(max_length=200)
    sandbox = models.BooleanField(default=False)
    # A number, not a key: the guard also serves accounts that the console does not hold.
    account = models.CharField(max_length=200, blank=True, db_index=True)
    started_at = models.DateTimeField(db_index=True)
    blocked_in_a_row = models.PositiveSmallIntegerField(default=0)
    # The item that the attempts at the present answer share.
    open_item = models.ForeignKey(Item, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    # For a recorded conversation, a digest after each event, so that importing it again adds only what is new.
    imported_digests = models.JSONField(default=list)
    # The masks of the secret numbers that it has held, and whether its last reply spoke of such a number.
    masks = models.JSONField(default=list)
    awaits_a_secret = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_conversation_per_name", fields=["name", "sandbox"])]
        indexes = [
            models.Index(
                fields=["open_item"], name="retrying_conversations", condition=models.Q(open_item__isnull=False)
            )
        ]

    def __str__(self) -> str:
        return self.name


class Entry(AppendOnly):
    """A customer's message or a tool's result. The evidence is folded from these, and a checked reply is never one."""

    conversation = models.ForeignKey(Conversation, models.PROTECT, related_name="entries")
    # The caller's own id for the event, if it gave one.
    event_id = models.CharField(max_length=200, blank=True)
    at = models.DateTimeField()
    is_result = models.BooleanField(default=False)
    # Words of the assistant's that came as history. They were not checked here, and are no evidence.
    is_earlier_reply = models.BooleanField(default=False)
    text = models.TextField(blank=True)
    tool = models.CharField(max_length=200, blank=True)
    # JSON as ASCII text: a result is kept exactly, and may hold what a JSON column refuses.
    arguments_json = models.TextField(blank=True)
    result_json = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_entry_per_event_id", fields=["conversation", "event_id"], condition=~models.Q(event_id="")
            )
        ]

    def __str__(self) -> str:
        return self.tool if self.is_result else self.text

    @property
    def is_customers(self) -> bool:
        return not (self.is_result or self.is_earlier_reply)

    @property
    def event(self) -> Event:
        if self.is_result:
            return Returned(
                json.loads(self.result_json), tool=self.tool, arguments=json.loads(self.arguments_json), at=self.at
            )
        return Heard(self.text, self.at) if self.is_customers else Said(self.text, self.at)


class TurnAction(models.TextChoices):
    ALLOW = "allow", "Allowed"
    RETRY = "retry", "Blocked, and sent back to the model"
    REPLACE = "replace", "Blocked, and replaced"
    DROP = "drop", "Blocked, and left out from beside a tool call"


RULE_TITLES = {**RULES, GUARD_FAILED: "Could not be checked, as the guard failed"}


class Turn(AppendOnly):
    """One reply that the assistant tried. `action` and `text` are what became of it, unless it was watched."""

    conversation = models.ForeignKey(Conversation, models.PROTECT, related_name="turns")
    # Its evidence is the conversation's entries up to this id.
    last_entry_id = models.BigIntegerField()
    at = models.DateTimeField()
    reply = models.TextField(blank=True)
    action = models.CharField(max_length=10, choices=TurnAction)
    text = models.TextField(blank=True)
    # It broke a rule and reached the customer all the same: in watch mode, or before it was imported.
    watched = models.BooleanField(default=False)
    feedback = models.TextField(blank=True)
    findings = models.JSONField(default=list)
    rule = models.CharField(max_length=20, blank=True)
    contract_version = models.PositiveIntegerField()
    # Empty for a turn from before this was recorded.
    reader_version = models.CharField(max_length=40, blank=True)
    item = models.ForeignKey(Item, models.PROTECT, null=True, blank=True, related_name="turns")
    spot_check = models.BooleanField(default=False)
    sandbox = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["at"]),
            models.Index(fields=["rule", "at"]),
            models.Index(fields=["at"], name="spot_checks", condition=models.Q(spot_check=True)),
        ]

    def __str__(self) -> str:
        return f"Reply {self.pk}"

    @property
    def allowed(self) -> bool:
        return self.action == TurnAction.ALLOW

    @property
    def got(self) -> str:
        """What the customer got. It is empty after a retry."""
        return self.reply if self.watched else self.text

    @property
    def found(self) -> list[Finding]:
        return [Finding(**finding) for finding in self.findings]


class Breach(models.Model):
    """A rule that a turn broke. A turn may break several."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="breaches", db_index=False)
    rule = models.CharField(max_length=20)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_breach_per_rule", fields=["turn", "rule"])]

    def __str__(self) -> str:
        return self.rule


class Mark(models.Model):
    """A person's word on whether the guard was right about a turn. Earlier words are in the history."""

    turn = models.OneToOneField(Turn, models.PROTECT, related_name="mark")
    was_allowed = models.BooleanField()
    guard_was_right = models.BooleanField()
    by = models.CharField(max_length=200)
    at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["was_allowed", "guard_was_right"])]

    def __str__(self) -> str:
        if self.was_allowed:
            return "rightly allowed" if self.guard_was_right else "should have been blocked"
        return "rightly blocked" if self.guard_was_right else "wrongly blocked"


class Mention(models.Model):
    """A reference, or a draft tag, that a receipt in the conversation carried; or a number that was said in it."""

    conversation = models.ForeignKey(Conversation, models.PROTECT, related_name="mentions")
    reference = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_mention_per_reference", fields=["reference", "conversation"])]

    def __str__(self) -> str:
        return self.reference


class Handoff(AppendOnly):
    class Kind(models.TextChoices):
        QUESTION = "coverage_question", "Coverage question"
        CALLBACK = "callback", "Callback"
        INTAKE = "intake_desk", "Intake help"

    conversation = models.ForeignKey(Conversation, models.PROTECT, related_name="handoffs")
    kind = models.CharField(max_length=20, choices=Kind)
    # The number of the policy, claim or draft.
    about = models.CharField(max_length=80, db_index=True)
    description = models.TextField(blank=True)
    fingerprint = models.CharField(max_length=64)
    reference = models.CharField(max_length=40, unique=True)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_handoff_per_request", fields=["conversation", "fingerprint"])]

    def __str__(self) -> str:
        return self.reference


class Answer(models.Model):
    """A person's words for the customer."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="answers")
    conversation = models.ForeignKey(Conversation, models.PROTECT, related_name="answers")
    text = models.TextField()
    by = models.CharField(max_length=200)
    at = models.DateTimeField()
    # Why it was given although the guard would block it.
    overruled_because = models.TextField(blank=True)
    delivered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Tally(models.Model):
    """Turns counted as they come, so that the metrics never scan them. A day is a UTC day."""

    WATCHED = "watch"

    day = models.DateField()
    # A turn's action, or WATCHED.
    action = models.CharField(max_length=10)
    rule = models.CharField(max_length=20, blank=True)
    # The upper bound of the latency bucket, in milliseconds.
    within_ms = models.PositiveIntegerField()
    turns = models.BigIntegerField(default=0)
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_tally_per_bucket", fields=["day", "action", "rule", "within_ms"])
        ]

    def __str__(self) -> str:
        return f"{self.day} {self.action} {self.rule}"


class QuarterHour(models.Model):
    """Turns counted for the overview. A day is a whole number of quarter hours in every time zone."""

    start = models.DateTimeField()
    # A turn's action, or `Tally.WATCHED`.
    action = models.CharField(max_length=10)
    rule = models.CharField(max_length=20, blank=True)
    turns = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_count_per_quarter_hour", fields=["start", "action", "rule"])]

    def __str__(self) -> str:
        return f"{self.start} {self.action} {self.rule}"
