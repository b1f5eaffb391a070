from datetime import timedelta
from typing import Any

from django.db import models

from guards import Correction, Profile, Rulebook
from harborconsole.conversations.models import Turn


class Version(models.Model):
    """One profile, with its response contracts, house wording and corrected readings. Its content never changes."""

    class State(models.TextChoices):
        PROPOSED = "proposed", "Proposed"
        LIVE = "live", "Live"
        RETIRED = "retired", "Was live"
        WITHDRAWN = "withdrawn", "Never released"

    number = models.PositiveIntegerField(unique=True)
    # Only the contracts that differ from the defaults.
    contracts = models.JSONField(default=dict)
    never_say = models.JSONField(default=list)
    approved = models.JSONField(default=list)
    # TOML, as its author wrote it.
    profile = models.TextField(blank=True)
    # The labels of each corrected wording.
    corrections = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State)
    # The version that was live when this one was written.
    base = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    note = models.CharField(max_length=300)
    author = models.CharField(max_length=200)
    written_at = models.DateTimeField()
    released_by = models.CharField(max_length=200, blank=True)
    released_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(
                name="one_live_and_one_proposed_version",
                fields=["state"],
                condition=models.Q(state__in=["live", "proposed"]),
            )
        ]

    def __str__(self) -> str:
        return f"Version {self.number}"

    def rulebook(self, windows: dict[str, timedelta]) -> Rulebook:
        return Rulebook(
            profile=Profile.parse(self.profile),
            windows=windows,
            contracts=self.contracts,
            never_say=tuple(self.never_say),
            approved=tuple(self.approved),
            corrections=tuple(Correction.of(*one) for one in self.corrections.items()),
        )


class Case(models.Model):
    """A conversation in OpenAI chat messages, with a label for each reply: "allow", a rule's name, or null."""

    name = models.CharField(max_length=200, unique=True)
    now = models.DateTimeField()
    messages = models.JSONField()
    expected = models.JSONField()
    author = models.CharField(max_length=200)
    # The customer whose conversation it was saved from, if that is known.
    account = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def last_scored(self) -> int:
        """The place, among its replies, of the one that the case is about."""
        places = [place for place, label in enumerate(self.expected) if label]
        return places[-1] if places else len(self.expected) - 1

    @property
    def as_json(self) -> dict[str, Any]:
        return {"id": self.name, "now": self.now.isoformat(), "expected": self.expected, "messages": self.messages}


class Replay(models.Model):
    """A what-if: the latest stored turns, judged under the live rules and under changed ones."""

    version = models.ForeignKey(Version, models.PROTECT, related_name="replays")
    baseline = models.ForeignKey(Version, models.PROTECT, related_name="+")
    window_hours = models.JSONField()
    baseline_hours = models.JSONField()
    started_by = models.CharField(max_length=200)
    started_at = models.DateTimeField()
    first_turn_id = models.BigIntegerField()
    last_turn_id = models.BigIntegerField()
    total = models.PositiveIntegerField()

    done = models.PositiveIntegerField(default=0)
    done_up_to_id = models.BigIntegerField(default=0)
    # Null until the cases have run.
    cases_passed = models.PositiveIntegerField(null=True, blank=True)
    case_failures = models.JSONField(default=list)
    # Of the cases as they were when they ran.
    cases_digest = models.CharField(max_length=64, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    attempts = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Replay {self.pk}"


class Change(models.Model):
    class Kind(models.TextChoices):
        BLOCKED = "blocked", "Newly blocked"
        ALLOWED = "allowed", "Newly allowed"
        FALLBACK = "fallback", "Fallback changes"

    replay = models.ForeignKey(Replay, models.CASCADE, related_name="changes")
    turn = models.ForeignKey(Turn, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    before = models.TextField()
    after = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_change_per_turn", fields=["replay", "turn"])]

    def __str__(self) -> str:
        return self.get_kind_display()
