"""The claims owner's rules, which route, rank or close an item before anyone looks at it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet

from harborconsole.audit import history
from harborconsole.core.leases import Clock
from harborconsole.reviews import actions
from harborconsole.reviews.models import Item, ItemOutcome, Standing, State, TriageRule, Urgency
from harborconsole.reviews.reservations import holder
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require

# An assistant that has not tried again by then has left its customer with nothing.
RETRIED_WITHIN = timedelta(minutes=2)
_AT_A_TIME = 200


def triage(item: Item, *, now: datetime) -> None:
    """For a locked item. One that a person has taken up is theirs."""
    if item.state != State.OPEN or item.assignee_id or holder(item, now):
        return
    fitting = (
        rule
        for rule in TriageRule.objects.select_related("team")
        if all(getattr(item, name) == value for name, value in rule.conditions.items())
    )
    if (rule := next(fitting, None)) is None:
        return
    if rule.urgency != item.urgency:
        summary = f"Set the urgency to {Urgency(rule.urgency).label.lower()}"
        actions.apply_change(item, "review.ranked", summary, {"urgency": rule.urgency}, by=rule, now=now)
    if rule.closes and "resolve" in actions.available(item):
        actions.resolve(item=item, version=item.version, outcome=ItemOutcome.NO_ACTION, reason="", by=rule, now=now)
    elif rule.team:
        actions.route(item=item, version=item.version, team=rule.team, note="", by=rule, now=now)


def end_retries(item_id: int, standing: Standing, *, now: datetime) -> None:
    """Once the attempts at an answer are over, the rules can tell what the customer got."""
    item = Item.objects.select_for_update().get(pk=item_id)
    # A late attempt still mends an item that was given up on.
    if item.standing in (Standing.RETRYING, Standing.WAITING) and standing not in (item.standing, Standing.RETRYING):
        item.standing, item.triage_at = standing, None
        item.save(update_fields=["standing", "triage_at"])
        triage(item, now=now)


def triage_due(clock: Clock) -> None:
    due = Item.objects.filter(triage_at__lte=clock())
    for pk in list(due.order_by("triage_at").values_list("pk", flat=True)[:_AT_A_TIME]):
        with transaction.atomic():
            if due.filter(pk=pk).update(triage_at=None):
                Item.objects.filter(pk=pk, standing=Standing.RETRYING).update(standing=Standing.WAITING)
                triage(Item.objects.get(pk=pk), now=clock())


def decided_by(rule: TriageRule) -> QuerySet[Item]:
    """The items, past and present, that fit a rule and no earlier one. The rule need not be saved."""
    items = Item.objects.filter(**rule.conditions)
    is_earlier = Q(position__lt=rule.position) | Q(position=rule.position, **({"pk__lt": rule.pk} if rule.pk else {}))
    for earlier in TriageRule.objects.filter(is_earlier).exclude(pk=rule.pk):
        items = items.exclude(**earlier.conditions) if earlier.conditions else items.none()
    return items


@transaction.atomic
def apply_to_open_items(*, rule: TriageRule, by: User, now: datetime) -> int:
    """The worker takes them one at a time."""
    require(by, Can.ADMINISTER)
    count = decided_by(rule).filter(state=State.OPEN, triage_at=None).update(triage_at=now)
    history.record("triage.applied", f"Applied “{rule.name}” to {count:,} open items", subject=rule, by=by, at=now)
    return count


@transaction.atomic
def remove_rule(*, rule: TriageRule, by: User, now: datetime) -> None:
    require(by, Can.ADMINISTER)
    history.record("triage.removed", f"Removed the triage rule “{rule.name}”", subject=rule, by=by, at=now)
    rule.delete()
