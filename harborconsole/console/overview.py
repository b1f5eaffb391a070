"""The desk at a glance. Each number links to the list that it counts."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import Avg, Case, Count, F, Min, Q, Sum, Value, When
from django.http import HttpResponse
from django.utils import timezone

from harborconsole.console.filters import AGES, age_range, start_of
from harborconsole.console.pages import Request, page, show
from harborconsole.conversations.models import Mark, QuarterHour, Tally
from harborconsole.reviews.models import UNRESOLVED, WAITING_CUSTOMERS, Item, Queue, Standing
from harborconsole.staff.permissions import Can

DAYS = 14


@page(Can.VIEW)
def overview(request: Request) -> HttpResponse:
    now = timezone.now()
    since = timezone.localdate(now) - timedelta(days=DAYS - 1)
    return show(
        request,
        "overview/page.html",
        {
            "since": since,
            "ages": AGES,
            **_turns(since),
            **_backlog(since, now),
            "accuracy": _accuracy(),
            "customers": _customers(since),
        },
    )


def _percent(part: float, whole: float) -> int:
    return round(100 * part / whole) if whole else 0


def _turns(since: date) -> dict[str, Any]:
    turns, blocks, by_rule = Counter[date](), Counter[date](), Counter[str]()
    days = [since + timedelta(days=offset) for offset in range(DAYS)]
    watched = 0
    for day, action, rule, count in _counts(days):
        turns[day] += count
        if action == Tally.WATCHED:
            watched += count
        elif rule:
            blocks[day] += count
            by_rule[rule] += count
    tallest, longest = max(turns.values(), default=0), max(by_rule.values(), default=0)
    return {
        "turns": turns.total(),
        "blocks": blocks.total(),
        "watched": watched,
        "blocked_share": _percent(blocks.total(), turns.total()),
        "days": [
            {
                "day": day,
                "turns": turns[day],
                "blocks": blocks[day],
                "height": _percent(turns[day], tallest),
                "blocked_height": _percent(blocks[day], tallest),
            }
            for day in days
        ],
        "rules": [
            {"rule": rule, "count": count, "width": _percent(count, longest)} for rule, count in by_rule.most_common()
        ],
    }


def _counts(days: list[date]) -> Iterable[tuple[date, str, str, int]]:
    """By the viewer's day, action and rule."""
    day = Case(*(When(start__gte=start_of(one), then=Value(one)) for one in reversed(days)))
    counted = QuarterHour.objects.filter(start__gte=start_of(days[0]), start__lt=start_of(days[-1] + timedelta(days=1)))
    return counted.annotate(day=day).values_list("day", "action", "rule").annotate(Sum("turns"))


def _backlog(since: date, now: datetime) -> dict[str, Any]:
    by_age = {name: Count("pk", filter=Q(**age_range(name, now))) for name in AGES}
    unresolved = Item.objects.filter(state__in=UNRESOLVED).values("queue")
    waiting = {
        row["queue"]: row
        for row in unresolved.annotate(total=Count("pk"), overdue=Count("pk", filter=Q(due_at__lte=now)), **by_age)
    }
    resolved = {
        queue: (count, mean)
        for queue, count, mean in Item.objects.filter(resolved_at__range=(start_of(since), now))
        .values_list("queue")
        .annotate(Count("pk"), Avg("seconds_to_resolve"))
    }
    longest, slowest = (
        max((row["total"] for row in waiting.values()), default=0),
        max((mean for _, mean in resolved.values()), default=0),
    )
    rows = []
    for queue in Queue:
        counts, (count, mean) = Counter[str](waiting.get(queue)), resolved.get(queue, (0, 0))
        rows.append(
            {
                "queue": queue,
                "total": counts["total"],
                "overdue": counts["overdue"],
                "width": _percent(counts["total"], longest),
                "ages": [(name, label, counts[name]) for name, (label, _, _) in AGES.items()],
                "resolved": count,
                "mean_seconds": mean,
                "mean_width": _percent(mean, slowest),
            }
        )
    return {
        "backlog": rows,
        "unresolved": sum(row["total"] for row in waiting.values()),
        "overdue": sum(row["overdue"] for row in waiting.values()),
    }


def _customers(since: date) -> dict[str, Any]:
    answered = Item.objects.filter(answered_at__gte=start_of(since))
    return {
        **Item.objects.filter(WAITING_CUSTOMERS).aggregate(waiting=Count("pk"), waiting_since=Min("opened_at")),
        **answered.aggregate(answered=Count("pk"), mean_wait=Avg(F("answered_at") - F("opened_at"))),
        "untold": Item.objects.filter(standing=Standing.ANSWERED).count(),
    }


def _accuracy() -> list[dict[str, Any]]:
    marks = Counter(
        {
            (allowed, right): count
            for allowed, right, count in Mark.objects.values_list("was_allowed", "guard_was_right").annotate(
                Count("pk")
            )
        }
    )
    kinds = (
        ("Blocks that were right", False, "block", "wrong-block"),
        ("Allowed replies that were right", True, "allow", "miss"),
    )
    return [
        {
            "title": title,
            "verb": verb,
            "wrong_filter": wrong_filter,
            "right": marks[allowed, True],
            "wrong": marks[allowed, False],
            "sample": (sample := marks[allowed, True] + marks[allowed, False]),
            "share": _percent(marks[allowed, True], sample),
        }
        for title, allowed, verb, wrong_filter in kinds
    ]
