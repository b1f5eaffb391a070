"""Triage rules, where an item leaves its customer, and groups of like wording."""

from datetime import timedelta

import pytest
from django.utils import timezone

from harborconsole.reviews import reservations
from harborconsole.reviews.models import Item, Team, TriageRule, Urgency
from harborconsole.reviews.triage import triage_due
from harborconsole.reviews.wordings import wording_key
from tests.support.api import ACCOUNT, PROMISE, signed_in

FORM = {"name": "Home promises", "position": 10, "urgency": 1, "rule": "coverage", "product": "Homeowners"}


@pytest.fixture
def rules(db):
    TriageRule.objects.create(name="Waiting", standing="waiting", urgency=Urgency.URGENT)
    TriageRule.objects.create(name="Mended", standing="mended", closes=True)


def fates():
    return list(Item.objects.order_by("pk").values_list("standing", "state", "urgency"))


def mend(api, conversation):
    api.turn(PROMISE, conversation), api.turn("I can't say whether it is covered.", conversation)


def test_with_no_rule_an_item_only_says_where_its_customer_stands(api):
    mend(api, "a"), api.turn(PROMISE, "b", can_retry=False), api.turn(PROMISE, "c")

    assert fates() == [("mended", "open", 1), ("waiting", "open", 1), ("retrying", "open", 1)]


def test_rules_wait_for_the_retries_to_end(api, rules):
    mend(api, "a"), api.turn(PROMISE, "gave-up"), api.turn(PROMISE, "asked-again")
    api.turn("Hello.", "asked-again", events=[{"user": "Anyone there?"}])
    assert fates() == [("mended", "resolved", 1), ("retrying", "open", 1), ("waiting", "open", 0)]

    triage_due(lambda: timezone.now() + timedelta(minutes=3))
    assert fates()[1] == ("waiting", "open", 0)


def test_a_rule_leaves_alone_what_a_person_has_taken(api, rules, operator):
    api.turn(PROMISE)
    reservations.take_next(items=Item.objects.all(), by=operator, now=timezone.now())
    api.turn("Hello.")

    assert fates() == [("mended", "open", 1)]


def test_take_next_gives_the_waiting_customer_before_20000_older_blocked_replies(api, rules, operator):
    api.turn(PROMISE, mode="watch")
    model, yesterday = Item.objects.values().get(), timezone.now() - timedelta(days=1)
    older = {"id": None, "opened_at": yesterday, "due_at": yesterday}
    Item.objects.bulk_create(Item(**model | older | {"key": str(number)}) for number in range(20_000))
    waiting = api.blocked_item("c2")

    for query in ("", "queue=blocked_replies"):
        assert (
            signed_in(operator).post("/items/next/", {"query": query})["Location"].startswith(f"/items/{waiting.pk}/")
        )
        Item.objects.filter(pk=waiting.pk).update(reserved_by=None, reserved_until=None)


def test_a_rule_is_tried_on_past_items_and_then_applied_to_the_open_ones(api, owner):
    for conversation, number in (("home", "HC-HO-440120"), ("none", "HC-XX-000000")):
        api.tool("get_policy_status", conversation, account=ACCOUNT, policy_number=number)
        api.blocked_item(conversation)
    client, form = signed_in(owner), FORM | {"team": Team.objects.get(slug="billing").pk}

    assert client.post("/settings/triage/", form | {"try": ""}).context["tried"]["total"] == 1
    assert not TriageRule.objects.exists()
    client.post("/settings/triage/", form | {"apply": ""})
    triage_due(timezone.now)
    assert [state for _, state, _ in fates()] == ["routed", "open"]
    assert client.post("/settings/triage/", form | {"name": "Later", "try": ""}).context["tried"]["total"] == 0
    assert client.post("/settings/triage/", form | {"name": "Both", "closes": "on"}).status_code == 422


def test_wordings_group_whatever_their_numbers_names_and_subjects(db):
    kinds = [
        ["Your adjuster is Dana Ruiz.", "Your adjuster is Wei Chen-Okafor.", "Hi Sam, the adjuster on CLM-7 is Bo."],
        ["We sent a cheque for $1,200 on 3 May.", "A cheque for €90 was sent on Tuesday, Maria."],
        ["Your claim is closed.", "That claim has now been closed, Jo!"],
        ["Your claim isn't closed."],
        ["Your flooded cellar is covered.", "The stolen racing bike will be covered.", "Your shed is covered."],
    ]
    keys = [{wording_key("status", wording) for wording in kind} for kind in kinds]

    assert (list(map(len, keys)), len(set().union(*keys))) == ([1] * len(kinds), len(kinds))
