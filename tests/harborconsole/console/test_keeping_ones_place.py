from urllib.parse import parse_qs, urlsplit

import pytest
from django.utils import timezone

from harborconsole.reviews import actions
from harborconsole.reviews.models import Item, Team
from tests.support.api import signed_in
from tests.support.forms import address, press

QUEUE = "/queues/blocked_replies/"


def shown(page):
    return page.context["item"]


def route(item, slug, note=""):
    item.refresh_from_db()
    team = Team.objects.get(slug=slug)
    actions.route(item=item, version=item.version, team=team, note=note, by="tests", now=timezone.now())


@pytest.fixture
def items(api):
    return [api.blocked_item(f"c{number}") for number in range(4)]


def test_undo_reserves_the_item_and_lets_go_of_the_next(items, operator, colleague):
    second = press(press(signed_in(operator).get(QUEUE), "Take next"), "Route for review")
    undone = press(second, "Undo")

    assert (shown(second), shown(undone)) == (items[1], items[0])
    assert shown(press(signed_in(colleague).get(QUEUE), "Take next")) == items[1]
    assert shown(press(undone, "Route for review")) == items[2]


def test_starting_to_act_reserves_an_item_unless_it_is_held_or_has_moved_on(items, operator, colleague):
    route(items[1], "billing")
    for person in (operator, colleague):
        answers = [signed_in(person).post(f"/items/{item.pk}/reserve/", {"version": 1}) for item in items[:2]]

    assert "Taken by olga" in answers[0].text
    assert list(Item.objects.exclude(reserved_by=None).values_list("pk", "reserved_by")) == [(items[0].pk, operator.pk)]


def test_an_item_that_was_only_begun_does_not_make_take_next_pass_over_more_urgent_ones(items, operator):
    client = signed_in(operator)
    press(client.get(f"/items/{items[2].pk}/"), "Add note", note="Later")

    assert shown(press(client.get(QUEUE), "Take next")) == items[0]


def test_each_tab_stays_in_its_own_list(items, operator):
    for item in items[2:]:
        route(item, "billing")
    client = signed_in(operator)
    in_inbox = press(client.get("/teams/billing/"), "Take next")
    in_inbox = press(press(press(in_inbox, "Right to block"), "Add note", note="Seen"), "Take next")
    assert shown(in_inbox) == items[3]

    assert shown(press(client.get(QUEUE), "Take next")) == items[0]
    assert shown(press(in_inbox, "Take next")) == items[2]
    assert f'href="/items/{items[2].pk}/?list=team%3Dbilling"' in client.get("/teams/billing/").text


def test_the_end_of_an_inbox_leads_back_to_it(item, operator):
    route(item, "billing")
    taken = press(signed_in(operator).get("/teams/billing/"), "Take next")

    assert address(press(taken, "Resolve", reason="Done")) == "/teams/billing/"


def test_assigning_moves_on_only_when_it_hands_the_item_to_someone_else(items, operator, colleague):
    mine = press(press(signed_in(operator).get(QUEUE), "Take next"), "Assign", assignee=operator.pk)

    assert shown(mine) == items[0]
    assert shown(press(mine, "Assign", assignee=colleague.pk)) == items[1]


def test_an_observation_that_does_not_close_the_item_stays_on_it(api, operator):
    api.tool("get_claim_status", claim_number="CLM-24-0952")
    taken = press(signed_in(operator).get("/queues/stale_observations/"), "Take next")
    page = press(taken, "Record observation", source="An old letter", observed_at="2020-01-01T10:00")

    assert "too old to close the item" in page.text
    assert (address(page), shown(page).reserved_by) == (address(taken), operator)


def test_take_next_after_an_expired_sign_in_leads_back_to_the_list(item, operator):
    page = signed_in(operator).get(f"{QUEUE}?rule=coverage")
    page.client.logout()

    def way_back(answer):
        return parse_qs(urlsplit(answer["Location"]).query)["next"]

    assert way_back(press(page, "Take next", follow=False)) == [f"{QUEUE}?rule=coverage"]
    assert way_back(page.client.post("/items/next/", headers={"Referer": "http://testserver.example/"})) == ["/"]


def test_an_inbox_row_shows_the_note_of_the_routing_that_stands(item, operator):
    route(item, "billing", "Check the premium")
    page = press(signed_in(operator).get(f"/items/{item.pk}/"), "Route for review", note="A slip")
    press(page, "Undo")
    inbox = signed_in(operator).get("/teams/billing/").text

    assert ("Check the premium" in inbox, "A slip" in inbox) == (True, False)
