"""Server time of the operators' pages at 1,000,000 turns and 100,000 items, beside a tenth of that."""

import random
from datetime import timedelta

from tests.benchmarks.measure import corpus, milliseconds, percentile, start_django

DAYS, UNRESOLVED_SHARE = 90, 0.1


def clone(template, rows):
    """Insert copies of a row, each with some columns replaced."""
    from django.db import connection

    table, cursor = template._meta.db_table, connection.cursor()
    cursor.execute(f"SELECT * FROM {table} WHERE id = %s", [template.pk])
    original = dict(zip((column[0] for column in cursor.description), cursor.fetchone(), strict=True)) | {"id": None}
    columns, places = ", ".join(map(connection.ops.quote_name, original)), ", ".join(["%s"] * len(original))
    sql = f"INSERT INTO {table} ({columns}) VALUES ({places})"
    cursor.executemany(sql, (tuple((original | row).values()) for row in rows))


def grow(first, last):
    """Add items `first` to `last`. Each brings ten turns and two conversations, and every other one an account."""
    from django.db import connection, transaction
    from django.utils import timezone

    from guards import RULES
    from harborconsole.conversations.models import Conversation, Mark, Turn
    from harborconsole.records.models import Account
    from harborconsole.reviews.models import Item, Queue

    pick, now, replies = (
        random.Random(first),
        timezone.now().replace(tzinfo=None),
        [case["messages"][-1]["content"] for case in corpus()],
    )

    def item(number):
        opened, unresolved = now - timedelta(days=pick.random() * DAYS), pick.random() < UNRESOLVED_SHARE
        team = pick.choice([None, None, 1, 2, 3])
        return {
            "key": f"bench:{number}",
            "queue": pick.choice([Queue.BLOCKED.value] * 12 + Queue.values),
            "rule": pick.choice(list(RULES)),
            "wording_key": str(pick.randrange(200)),
            "reference": f"CLM-30-{number}",
            "account": f"A-{number // 2}",
            "state": ("routed" if team else "open") if unresolved else "resolved",
            "team_id": team,
            "opened_at": opened,
            "due_at": opened + timedelta(days=1),
            "resolved_at": None if unresolved else opened + timedelta(minutes=5),
            "seconds_to_resolve": None if unresolved else 300,
        }

    with transaction.atomic():
        conversation, turn, account = (model.objects.latest("pk").pk for model in (Conversation, Turn, Account))
        clone(Item.objects.filter(queue=Queue.BLOCKED).first(), map(item, range(first, last)))
        clone(
            Account.objects.first(),
            ({"number": f"A-{n}", "name": f"Customer {n}"} for n in range(first // 2, last // 2)),
        )
        clone(Conversation.objects.first(), ({"name": f"bench-{n}"} for n in range(2 * first, 2 * last)))
        turns = (
            {
                "conversation_id": conversation + 1 + n // 5,
                "reply": pick.choice(replies),
                "at": now - timedelta(days=pick.random() * DAYS),
            }
            for n in range(10 * (last - first))
        )
        clone(Turn.objects.filter(action="allow").first(), turns)
        clone(Mark.objects.first(), ({"turn_id": turn + 1 + 100 * n} for n in range((last - first) // 10)))
        cursor = connection.cursor()
        cursor.execute(
            "INSERT INTO conversations_turn_words (rowid, text) SELECT id, reply FROM conversations_turn WHERE id > %s",
            [turn],
        )
        cursor.execute(
            "INSERT INTO records_account_words (rowid, text) SELECT id, name FROM records_account WHERE id > %s",
            [account],
        )
    connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


def main():
    start_django()
    from harborconsole.reviews.models import Item
    from harborconsole.staff.models import User
    from tests.support.api import signed_in

    client = signed_in(User.objects.get(username="demo-owner"))
    pages = [
        "/queues/blocked_replies/",
        "/queues/blocked_replies/?rule=coverage&age=week",
        "/queues/blocked_replies/?group=wording",
        f"/items/{Item.objects.filter(kind='blocked_reply').latest('pk').pk}/",
        "/search/?q=clm-30-4321",
        "/search/?q=customer+4321",
        "/search/?q=your+claim",
        "/",
    ]

    def fetch(url):
        assert client.get(url).status_code == 200

    timed = []
    for first, last in ((0, 10_000), (10_000, 100_000)):
        grow(first, last)
        timed.append({url: percentile([milliseconds(fetch, url) for _ in range(65)][5:], 95) for url in pages})
    print("Pages (95th percentile in ms at 100,000 turns, at 1,000,000, ratio)")
    for url in pages:
        print(f"  {url:<50}{timed[0][url]:7.1f}{timed[1][url]:7.1f}{timed[1][url] / timed[0][url]:6.1f}")


if __name__ == "__main__":
    main()
