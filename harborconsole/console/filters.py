"""The filters of the lists of items, replies and access. They all live in the URL."""

from datetime import date, datetime, time, timedelta
from typing import Any

import django_filters as filters
from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from harborconsole.audit.access import Access
from harborconsole.audit.models import Event
from harborconsole.console.access_record.subjects import keys_numbered
from harborconsole.conversations.models import RULE_TITLES, Turn
from harborconsole.reviews.models import UNRESOLVED, WAITING_CUSTOMERS, Item, Queue, Standing, State, Team
from harborconsole.staff.models import User

# A name, and the youngest and oldest that an item in it may be.
AGES = {
    "hour": ("Under an hour", timedelta(0), timedelta(hours=1)),
    "day": ("1 to 24 hours", timedelta(hours=1), timedelta(days=1)),
    "week": ("1 to 7 days", timedelta(days=1), timedelta(days=7)),
    "older": ("Over 7 days", timedelta(days=7), timedelta(days=36500)),
}
_RULES = [(rule, rule.capitalize()) for rule in RULE_TITLES]
_MARKS = {
    "right-block": (False, True),
    "wrong-block": (False, False),
    "right-allow": (True, True),
    "miss": (True, False),
}


def start_of(day: date) -> datetime:
    return _at(day, time.min)


def _at(day: date, moment: time) -> datetime:
    """In the viewer's zone, where the calendar's very first and last days may have no time in UTC."""
    day = min(max(day, date.min + timedelta(days=1)), date.max - timedelta(days=1))
    return datetime.combine(day, moment, timezone.get_current_timezone())


def _day(label: str) -> filters.DateFilter:
    return filters.DateFilter(label=label, method=_by_day, widget=forms.DateInput({"type": "date"}))


def _by_day(rows: QuerySet[Any], name: str, day: date) -> QuerySet[Any]:
    return rows.filter(at__gte=start_of(day)) if name == "since" else rows.filter(at__lte=_at(day, time.max))


def age_range(name: str, now: datetime) -> dict[str, datetime]:
    _, youngest, oldest = AGES[name]
    return {"opened_at__gt": now - oldest, **({"opened_at__lte": now - youngest} if youngest else {})}


class ItemFilter(filters.FilterSet):
    state = filters.ChoiceFilter(choices=[*State.choices, ("all", "All")], empty_label="Unresolved", method="by_state")
    queue = filters.ChoiceFilter(choices=Queue.choices, empty_label="Any")
    rule = filters.ChoiceFilter(choices=_RULES, empty_label="Any")
    standing = filters.ChoiceFilter(label="Customer", choices=Standing.choices, empty_label="Any", method="by_standing")
    team = filters.ModelChoiceFilter(queryset=Team.objects.all(), to_field_name="slug", empty_label="Any")
    assignee = filters.ModelChoiceFilter(
        queryset=User.objects.all(), to_field_name="username", empty_label="Anyone", null_label="Nobody"
    )
    age = filters.ChoiceFilter(
        label="Age", choices=[(name, row[0]) for name, row in AGES.items()], empty_label="Any", method="by_age"
    )
    due = filters.ChoiceFilter(
        label="Due",
        choices=[("overdue", "Overdue"), ("soon", "Within 4 hours")],
        empty_label="Any time",
        method="by_due",
    )
    wording = filters.CharFilter("wording_key", widget=forms.HiddenInput)
    resolved_since = filters.DateFilter("resolved_at", method="from_day", widget=forms.HiddenInput)
    answered_since = filters.DateFilter("answered_at", method="from_day", widget=forms.HiddenInput)

    def filter_queryset(self, items: QuerySet[Item]) -> QuerySet[Item]:
        found: QuerySet[Item] = super().filter_queryset(items)
        # A customer may still be waiting to hear of an item that is resolved.
        chosen = self.form.cleaned_data
        is_any_state = chosen.get("state") or chosen.get("standing") in (
            Standing.WAITING,
            Standing.ANSWERED,
            Standing.TOLD,
        )
        return found if is_any_state else found.filter(state__in=UNRESOLVED)

    def by_state(self, items: QuerySet[Item], _name: str, state: str) -> QuerySet[Item]:
        return items.filter(state__in=State.values if state == "all" else [state])

    def by_standing(self, items: QuerySet[Item], _name: str, standing: str) -> QuerySet[Item]:
        return items.filter(WAITING_CUSTOMERS) if standing == Standing.WAITING else items.filter(standing=standing)

    def by_age(self, items: QuerySet[Item], _name: str, age: str) -> QuerySet[Item]:
        return items.filter(**age_range(age, timezone.now()))

    def by_due(self, items: QuerySet[Item], _name: str, due: str) -> QuerySet[Item]:
        return items.filter(due_at__lte=timezone.now() + timedelta(hours=0 if due == "overdue" else 4))

    def from_day(self, items: QuerySet[Item], name: str, day: date) -> QuerySet[Item]:
        return items.filter(**{f"{name}__gte": start_of(day)})


class ReplyFilter(filters.FilterSet):
    verdict = filters.ChoiceFilter(
        label="Verdict",
        choices=[("allowed", "Allowed"), ("blocked", "Blocked"), ("watched", "Would have been blocked")],
        empty_label="Any",
        method="by_verdict",
    )
    rule = filters.ChoiceFilter(choices=_RULES, empty_label="Any")
    # `rule` is the one that a reply is listed under. This is any that it broke.
    broke = filters.ChoiceFilter("breaches__rule", choices=_RULES, widget=forms.HiddenInput)
    started = filters.DateFilter(method="by_start", widget=forms.HiddenInput)
    mark = filters.ChoiceFilter(
        label="Marked",
        choices=[
            ("right-block", "Rightly blocked"),
            ("wrong-block", "Wrongly blocked"),
            ("right-allow", "Rightly allowed"),
            ("miss", "Should have been blocked"),
            ("any-block", "Any marked block"),
            ("any-allow", "Any marked allowed reply"),
        ],
        empty_label="Marked or not",
        method="by_mark",
    )
    since, until = _day("From"), _day("To")

    def by_verdict(self, turns: QuerySet[Turn], _name: str, verdict: str) -> QuerySet[Turn]:
        return (
            turns.filter(rule="")
            if verdict == "allowed"
            else turns.exclude(rule="").filter(watched=verdict == "watched")
        )

    def by_mark(self, turns: QuerySet[Turn], _name: str, mark: str) -> QuerySet[Turn]:
        if mark not in _MARKS:
            return turns.filter(mark__was_allowed=mark == "any-allow")
        return turns.filter(mark__was_allowed=_MARKS[mark][0], mark__guard_was_right=_MARKS[mark][1])

    def by_start(self, turns: QuerySet[Turn], _name: str, day: date) -> QuerySet[Turn]:
        return turns.filter(conversation__started_at__gte=start_of(day))


class AccessFilter(filters.FilterSet):
    about = filters.CharFilter(label="Number or id", method="by_number", max_length=200)
    action = filters.ChoiceFilter(label="Did", choices=Access.choices, empty_label="Anything")
    person = filters.ModelChoiceFilter(
        label="Who", queryset=User.objects.all(), empty_label="Anyone", method="by_person"
    )
    since, until = _day("From"), _day("To")

    def by_number(self, events: QuerySet[Event], _name: str, number: str) -> QuerySet[Event]:
        return events.filter(subject__in=keys_numbered(number))

    def by_person(self, events: QuerySet[Event], _name: str, person: User) -> QuerySet[Event]:
        return events.filter(data__person=person.pk)
