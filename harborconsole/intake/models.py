from django.db import models

from guards import material
from harborconsole.core.append_only import AppendOnly
from harborconsole.records.models import Account, Policy


class LossType(models.TextChoices):
    THEFT = "theft", "Theft"
    WATER = "water damage", "Water damage"
    STORM = "storm damage", "Storm damage"
    ACCIDENTAL = "accidental damage", "Accidental damage"
    COLLISION = "collision", "Collision"


class Document(models.Model):
    """A kind of material, such as a police report."""

    key = models.SlugField(max_length=60, unique=True)
    label = models.CharField(max_length=100, unique=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label


class Requirement(models.Model):
    loss_type = models.CharField(max_length=30, choices=LossType)
    document = models.ForeignKey(Document, models.PROTECT)
    may_follow = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="a_document_is_required_once", fields=["loss_type", "document"])]

    def __str__(self) -> str:
        return f"{self.document} for {self.loss_type}"


class Product(models.Model):
    """The loss types that policies of one product take. The row named "other" serves the rest."""

    OTHER = "other"

    name = models.CharField(max_length=80, unique=True)
    loss_types = models.JSONField()

    def __str__(self) -> str:
        return f"{self.name} policies"


class Step(models.TextChoices):
    FILES = "files", "Waiting for files"
    CONFIRMATION = "confirmation", "Waiting for the customer"
    FILING = "filing", "Waiting to be filed"
    DONE = "done", "Filed"


class Draft(models.Model):
    number = models.CharField(max_length=40, unique=True)
    account = models.ForeignKey(Account, models.PROTECT, related_name="drafts")
    policy = models.ForeignKey(Policy, models.PROTECT, related_name="drafts")
    # Conversations lie above this package, so the link is a plain id. A filed report can outlive its conversation.
    conversation_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    loss_type = models.CharField(max_length=30, choices=LossType)
    loss_date = models.DateField()
    loss_summary = models.TextField()
    waits_on = models.CharField(max_length=15, choices=Step, default=Step.CONFIRMATION, db_index=True)
    started_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.number


class Version(models.Model):
    draft = models.ForeignKey(Draft, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    # The loss fields and the material, as a receipt gives them.
    content = models.JSONField()
    # Worded once, when a receipt first carries this version.
    read_back = models.TextField(blank=True)
    at = models.DateTimeField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(name="one_row_per_draft_version", fields=["draft", "number"])]

    def __str__(self) -> str:
        return f"{self.draft} v{self.number}"


class Confirmation(AppendOnly):
    """The customer's answer to the read-back of one version."""

    version = models.ForeignKey(Version, models.PROTECT, related_name="answers")
    confirmed = models.BooleanField()
    at = models.DateTimeField()

    def __str__(self) -> str:
        return "confirmed" if self.confirmed else "declined"


class Submission(models.Model):
    draft = models.OneToOneField(Draft, models.PROTECT, related_name="submission")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    # Empty until the claims system acknowledges it.
    reference = models.CharField(max_length=80, blank=True, db_index=True)
    at = models.DateTimeField()
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    attempts = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.reference or f"pending submission of {self.draft}"


class Scanner(models.TextChoices):
    BUILTIN = "builtin", "The built-in check, which opens the file and is no malware scan"
    CLAMD = "clamd", "ClamAV"
    EXTERNAL = "external", "An external scanner"


class Upload(models.Model):
    class State(models.TextChoices):
        PROCESSING = "processing", "Scanning"
        RECEIVED = "received", "Received"
        FAILED = "failed", "Failed"

    file_id = models.CharField(max_length=40, unique=True)
    account = models.ForeignKey(Account, models.PROTECT, related_name="+")
    conversation_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    draft = models.ForeignKey(Draft, models.PROTECT, null=True, blank=True, related_name="uploads")
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    # Both are empty once it has expired.
    file = models.FileField(max_length=200)
    preview = models.FileField(max_length=200, blank=True)
    content_type = models.CharField(max_length=40, blank=True)
    size = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    uploaded_at = models.DateTimeField()

    state = models.CharField(max_length=12, choices=State, default=State.PROCESSING)
    reason = models.CharField(max_length=300, blank=True)
    left_out = models.BooleanField(default=False)
    scanner = models.CharField(max_length=10, choices=Scanner)
    scan_error = models.CharField(max_length=200, blank=True)
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    attempts = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def can_be_opened(self) -> bool:
        return self.state == self.State.RECEIVED and bool(self.file)

    @property
    def as_material(self) -> material.Upload:
        return material.Upload(self.file_id, self.name, self.document.key, self.state, self.left_out)
