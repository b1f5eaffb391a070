"""Two weeks at a fictional desk, played through the same services as live traffic."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from itertools import cycle

from django.db import transaction

from harborconsole.conversations.marks import mark_turn
from harborconsole.conversations.models import Conversation, Turn
from harborconsole.demo import intake, own_tools, records, scripts
from harborconsole.demo.chat import Chat
from harborconsole.demo.records import OTHERS
from harborconsole.reviews import actions
from harborconsole.reviews.models import (
    UNRESOLVED,
    Item,
    ItemOutcome,
    Queue,
    QueueSettings,
    Standing,
    State,
    TriageRule,
    Urgency,
)
from harborconsole.staff.models import Role, User
from harborconsole.studio import cases, situations
from harborconsole.studio.versions import live_rules

DAYS = 14
_DRAFTS = {
    8: (intake.fence, OTHERS[3]),
    6: (intake.collision, OTHERS[4]),
    2: (intake.mentioned_only, OTHERS[2]),
    1: (intake.bike, OTHERS[6]),
    0: (intake.window, OTHERS[7]),
}


def is_seeded() -> bool:
    return User.objects.filter(username=f"demo-{Role.OWNER}").exists()


@transaction.atomic
def seed(now: datetime) -> None:
    """Seeds once. Each later call only observes the fresh records again, so that the demo reads the same next month."""
    if not is_seeded():
        _play(now)
    records.observe_day(now, start=User.objects.get(username=f"demo-{Role.OWNER}").date_joined, days_ago=0)
    records.observe_billing(now)


def _play(now: datetime) -> None:
    own_tools.connect()
    _set_triage_rules()
    start, rules, customers = now - timedelta(days=DAYS), live_rules(), cycle(OTHERS)
    people = {
        role: User.objects.create_user(
            f"demo-{role}", first_name="Demo", last_name=role.label.lower(), role=role, date_joined=start
        )
        for role in Role
    }
    records.create(start)
    for days_ago in reversed(range(DAYS)):
        evening = now - timedelta(days=days_ago)
        records.observe_day(evening - timedelta(hours=7), start=start, days_ago=days_ago)
        if days_ago <= 1:
            records.observe_billing(evening - timedelta(hours=7))
        plays = list(_plays_of(days_ago, customers))
        for position, (play, account) in enumerate(plays):
            at = evening - timedelta(hours=6) + position * timedelta(hours=5.5) / len(plays)
            play(Chat(f"web-{evening:%m%d}-{position + 101}", account, at, rules))
        if days_ago:
            _work_the_queues(people[Role.OPERATOR], evening, clear=days_ago > 1)
    _save_cases(people[Role.DESIGNER], now)


def _set_triage_rules() -> None:
    TriageRule.objects.create(name="Waiting customers first", standing=Standing.WAITING, urgency=Urgency.URGENT)
    TriageRule.objects.create(name="A retry mended it", position=20, standing=Standing.MENDED, closes=True)


def _plays_of(days_ago: int, customers: Iterator[str]) -> Iterator[tuple[Callable[[Chat], None], str]]:
    for position in range(7 + days_ago * 5 % 6):
        yield scripts.EVERYDAY[position % 2], next(customers)
    if days_ago in _DRAFTS:
        yield _DRAFTS[days_ago]
    if days_ago == 1:
        yield from ((scripts.meets_a_bad_prompt, next(customers)) for _ in range(5))
        yield from ((scripts.asks_about_a_claim, account) for account in OTHERS[9:11])
    if days_ago == 0:
        yield from own_tools.PLAYS
    # Every script plays today. Those that need no old record or billing history also play on one earlier day.
    timeless = [
        script
        for script in scripts.SCRIPTS
        if "billing" not in script.replies.values() and "stale" not in script.replies.values()
    ]
    yield from (
        (script.play, script.account)
        for script in (
            timeless[days_ago - 2 : days_ago - 1] if days_ago > 1 else scripts.SCRIPTS[: None if days_ago == 0 else 0]
        )
    )


def _work_the_queues(operator: User, now: datetime, *, clear: bool) -> None:
    waiting = Item.objects.filter(state__in=UNRESOLVED if clear else [State.OPEN], closes_itself=False).exclude(
        queue=Queue.STALE
    )
    for position, item in enumerate(waiting.order_by("pk")):
        at = now + timedelta(minutes=20 * position)
        if turn := item.turns.order_by("pk").first():
            mark_turn(turn=turn, guard_was_right=True, by=operator, now=at)
        if item.pk % 3 == 0 and item.state == State.OPEN:
            team = QueueSettings.objects.get(queue=item.queue).default_team
            actions.route(
                item=item,
                version=item.version,
                team=team,
                note="Could you take a look at this one?",
                by=operator,
                now=at,
            )
        elif clear:
            outcome, reason = (
                (ItemOutcome.NO_ACTION, "The customer got a true answer.")
                if turn
                else (ItemOutcome.CUSTOMER_CONTACTED, "Called the customer.")
            )
            actions.resolve(item=item, version=item.version, outcome=outcome, reason=reason, by=operator, now=at)
    for turn in Turn.objects.filter(rule="", item=None, mark=None).order_by("-pk")[: int(clear)]:
        mark_turn(turn=turn, guard_was_right=True, by=operator, now=now)


def _save_cases(designer: User, now: datetime) -> None:
    played = Conversation.objects.order_by("-pk")[: len(scripts.SCRIPTS)]
    for script, conversation in zip(reversed(scripts.SCRIPTS), played, strict=True):
        for position, (turn, label) in enumerate(
            zip(conversation.turns.order_by("pk"), script.replies.values(), strict=True), 1
        ):
            name = f"{script.name}, reply {position}" if len(script.replies) > 1 else script.name
            cases.save_case(
                name=name,
                messages=situations.of_turn(turn).as_messages(turn.reply),
                expected=label,
                at=turn.at,
                by=designer,
                now=now,
            )
