"""Which rules only watch, and what a pilot has shown of each."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, Q

from guards import GUARD_FAILED, RULES
from harborconsole.audit import history
from harborconsole.conversations.models import Breach, Conversation
from harborconsole.core.intervals import Share
from harborconsole.desk.models import DeskSettings
from harborconsole.staff.models import Mode, User
from harborconsole.staff.permissions import Can, require

EVERY_RULE = frozenset({*RULES, GUARD_FAILED})


def watched_rules(desk: DeskSettings, *, key_mode: str, asked: str | None) -> frozenset[str]:
    """A request that asks to watch has nothing withheld. Otherwise a rule's own mode comes first."""
    watched = frozenset(rule for rule in RULES if desk.rule_modes.get(rule, asked or key_mode) == Mode.WATCH)
    # While any rule is enforced, an unchecked reply might break it.
    return EVERY_RULE if asked == Mode.WATCH or watched == RULES.keys() else watched


@transaction.atomic
def set_rule_mode(*, rule: str, mode: str, by: User, now: datetime) -> None:
    """With an empty mode, the rule follows each key again."""
    require(by, Can.ADMINISTER)
    desk, _ = DeskSettings.objects.select_for_update().get_or_create(pk=1)
    if desk.rule_modes.get(rule, "") != mode:
        desk.rule_modes = {name: own for name, own in (desk.rule_modes | {rule: mode}).items() if own}
        desk.save(update_fields=["rule_modes"])
        summary = f"Set the rule {rule} to {mode or 'follow the key'}"
        history.record("rule.changed", summary, subject=desk, by=by, at=now, rule=rule, mode=mode)


@dataclass(frozen=True, slots=True)
class PilotRow:
    watched: int
    blocked: int
    marked_right: Share
    conversations: Share


_COUNTS = {
    "watched": Count("turn", distinct=True, filter=Q(turn__watched=True)),
    "blocked": Count("turn", distinct=True, filter=Q(turn__watched=False)),
    "marked": Count("turn__mark", distinct=True),
    "right": Count("turn__mark", distinct=True, filter=Q(turn__mark__guard_was_right=True)),
    "touched": Count("turn__conversation", distinct=True),
}


def pilot_report(since: datetime) -> tuple[dict[str, PilotRow], PilotRow]:
    """For the conversations that started since then: a row for each rule, and one for all rules together."""
    started = Conversation.objects.filter(sandbox=False, started_at__gte=since)
    breaches, total = Breach.objects.filter(turn__conversation__in=started), started.count()

    def row(counts: Mapping[str, Any]) -> PilotRow:
        shares = Share(counts["right"], counts["marked"]), Share(counts["touched"], total)
        return PilotRow(counts["watched"], counts["blocked"], *shares)

    by_rule = {counts["rule"]: counts for counts in breaches.values("rule").annotate(**_COUNTS)}
    unbroken = dict.fromkeys(_COUNTS, 0)
    return {rule: row(by_rule.get(rule, unbroken)) for rule in RULES}, row(breaches.aggregate(**_COUNTS))
