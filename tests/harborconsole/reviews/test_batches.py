from datetime import timedelta

import pytest
from django.utils import timezone

from harborconsole.reviews import actions, batches, reservations
from harborconsole.reviews.deliveries import send_due
from harborconsole.reviews.models import Batch, Delivery, Item, Queue, Team
from harborconsole.reviews.problems import NewItem, Party, open_item
from tests.support.api import at_once, signed_in
from tests.support.forms import address, press

ALL = "/items/route/?queue=blocked_replies"
MANY = batches.AT_ONCE + 10


def open_items(count):
    problems = (
        NewItem(queue=Queue.BLOCKED, kind="test", subject_id=number, title="Blocked", party=Party("A-1", "José Núñez"))
        for number in range(count)
    )
    return [open_item(problem, now=timezone.now()) for problem in problems]


def routed():
    return Item.objects.filter(state="routed").count()


def work():
    while Batch.objects.exclude(due_at=None).exists():
        batches.run_due(timezone.now)


@pytest.fixture
def team(db):
    Team.objects.filter(slug="conversation-design").update(email="design@example.com")
    return Team.objects.get(slug="conversation-design")


def test_a_large_batch_runs_to_its_end_with_one_mail_and_a_webhook_for_each_item(team, operator, mailoutbox):
    Team.objects.filter(pk=team.pk).update(webhook_url="http://127.0.0.1/never-called")
    items = open_items(MANY)
    page = press(signed_in(operator).get(ALL), "Route", note="A bad prompt")
    assert (address(page), routed()) == (f"/batches/{Batch.objects.get().pk}/", 0)
    work()

    hooks = Delivery.objects.filter(channel="webhook")
    assert routed() == MANY
    assert sorted((one.payload["type"], one.payload["data"]["id"]) for one in hooks) == [
        ("review.routed", item.pk) for item in items
    ]
    hooks.delete()
    send_due(timezone.now)
    assert [mail.subject for mail in mailoutbox] == [f"{MANY} items for Conversation design"]
    assert all(words in mailoutbox[0].body for words in ("A bad prompt", "José Núñez", "And 40 more", address(page)))


def test_two_workers_route_each_item_once(transactional_db, team, operator):
    open_items(MANY)
    press(signed_in(operator).get(ALL), "Route")
    at_once(2, lambda _: work())

    assert set(Item.objects.values_list("state", "version")) == {("routed", 2)}
    assert Delivery.objects.count() == 1


def test_routing_the_same_items_again_sends_nothing(team, operator):
    open_items(3)
    pages = [press(signed_in(operator).get(ALL), "Route") for _ in range(2)]

    assert "is already with Conversation design" in pages[1].text
    assert (Delivery.objects.count(), set(Item.objects.values_list("version", flat=True))) == (1, {2})


def test_it_says_what_it_takes_and_leaves_what_colleagues_hold(team, operator, colleague):
    taken, assigned, elsewhere, taken_later, free = open_items(5)
    now = timezone.now()
    reservations.reserve(item=taken, version=1, by=colleague, now=now)
    actions.assign(item=assigned, version=1, assignee=colleague, by=colleague, now=now)
    actions.route(item=elsewhere, version=1, team=Team.objects.get(slug="billing"), note="", by=colleague, now=now)
    page = signed_in(operator).get(ALL)
    said = ("Route 3 items", "2</strong> are open", "1</strong> is with Billing", "2</strong> more, which colleagues")
    assert [words for words in said if words not in page.text] == []
    reservations.reserve(item=taken_later, version=1, by=colleague, now=now)

    assert f"colin has item {taken_later}" in press(page, "Route").text
    assert set(Item.objects.filter(team=team)) == {elsewhere, free}


def test_each_tab_undoes_its_own_batch_and_so_does_the_batchs_page(team, operator, colleague):
    first, second = open_items(2)
    client = signed_in(operator)
    tabs = [
        client.post("/items/route/", {"seen": f"{item.pk}:1", "team": team.pk}, follow=True) for item in (first, second)
    ]
    press(tabs[0], "Undo")
    assert list(Item.objects.filter(state="routed")) == [second]

    last = Batch.objects.latest("pk")
    assert "olga&#x27;s to undo" in signed_in(colleague).post("/items/undo/", {"batch": last.pk}, follow=True).text
    press(signed_in(operator).get(f"/batches/{last.pk}/"), "Undo this batch")
    assert (routed(), Delivery.objects.count()) == (0, 0)
    assert "already been undone" in press(tabs[1], "Undo").text


def test_a_double_click_makes_one_batch_which_can_be_undone(team, operator):
    open_items(40)
    client = signed_in(operator)
    page = client.get(ALL)
    press(page, "Route"), press(page, "Route")
    assert (Batch.objects.count(), routed()) == (1, 40)

    assert "Undid the routing of 40 items" in client.post("/items/undo/", follow=True).text


def test_a_batch_that_is_undone_midway_stops_and_takes_back_what_it_did(team, operator):
    open_items(MANY)
    page, now = press(signed_in(operator).get(ALL), "Route"), timezone.now() + timedelta(seconds=1)
    batches.run_due(lambda: now)
    assert 0 < routed() < MANY
    press(page, "Undo this batch")
    work()

    assert (routed(), Batch.objects.get().phase, Delivery.objects.count()) == (0, "undone", 0)
