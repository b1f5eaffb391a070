from datetime import timedelta

import pytest
from django.utils import timezone

from harborconsole.audit.history import history_of
from harborconsole.reviews import actions, reservations
from harborconsole.reviews.models import Item, QueueSettings, Team
from tests.support.api import at_once, signed_in

HTMX = {"HX-Request": "true"}
DONE = {"outcome": "no_action", "reason": "Fine"}


def act(person, item, action, version=None, **fields):
    item.refresh_from_db()
    response = signed_in(person).post(
        f"/items/{item.pk}/{action}/", {"version": version or item.version, **fields}, headers=HTMX, follow=True
    )
    item.refresh_from_db()
    return response


def billing():
    return Team.objects.get(slug="billing").pk


def test_routing_works_in_place_and_is_recorded(item, operator):
    page = act(operator, item, "route", team=billing(), note="Please look").text

    assert page.strip().startswith('<div id="item">')
    assert "Please look" in page
    assert (item.state, item.team.slug) == ("routed", "billing")
    assert item.title in signed_in(operator).get("/teams/billing/").text


@pytest.mark.parametrize("first", [("route", {}), ("resolve", DONE)])
def test_the_second_person_is_told_what_changed_and_keeps_their_note(item, operator, colleague, first):
    act(colleague, item, first[0], team=billing(), **first[1])
    response = act(operator, item, "route", version=1, team=billing(), note="My long note")

    assert (response.status_code, item.version) == (409, 2)
    assert "colin: R" in response.text
    assert 'value="My long note"' in response.text


def test_an_items_whole_life_is_in_its_history(item, operator, colleague):
    act(operator, item, "route", team=billing())
    act(operator, item, "assign", assignee=colleague.pk)
    act(colleague, item, "annotate", note="Looking")
    act(colleague, item, "send_back", note="Not ours")
    act(operator, item, "resolve", **DONE)
    act(operator, item, "reopen")

    assert [event.action.removeprefix("review.") for event in history_of([item])] == [
        "opened", "routed", "assigned", "noted", "sent_back", "resolved", "reopened",
    ]  # fmt: skip
    assert (item.state, item.team, item.assignee, item.outcome) == ("open", None, None, "")


def test_resolving_needs_a_reason(item, operator):
    assert act(operator, item, "resolve", outcome="no_action").status_code == 422
    assert item.state == "open"


def test_a_slip_is_undone_by_its_author_only_and_that_is_recorded(item, operator, colleague):
    act(operator, item, "route", team=billing())
    act(operator, item, "resolve", **DONE)

    assert act(colleague, item, "undo").status_code == 409
    act(operator, item, "undo")
    assert (item.state, item.team.slug, item.resolved_at) == ("routed", "billing", None)
    assert history_of([item]).last().action == "review.undone"


def test_two_people_never_take_the_same_item(transactional_db, api, django_user_model):
    items = [api.blocked_item(f"c{index}") for index in range(5)]
    people = [django_user_model.objects.create_user(f"p{index}") for index in range(8)]
    taken = at_once(
        8, lambda index: reservations.take_next(items=Item.objects.all(), by=people[index], now=timezone.now())
    )

    assert sorted(item.pk for item in taken if item) == [item.pk for item in items]


def test_take_next_gives_the_most_urgent_for_ten_minutes_unless_renewed(api, operator, colleague):
    api.blocked_item("c1")
    QueueSettings.objects.update(due_hours=1)
    urgent, now = api.blocked_item("c2"), timezone.now()
    only = Item.objects.filter(pk=urgent.pk)

    assert reservations.take_next(items=Item.objects.all(), by=operator, now=now) == urgent
    assert "Taken by olga" in signed_in(colleague).get("/queues/blocked_replies/").text
    assert reservations.renew(item=urgent, by=operator, now=now + timedelta(minutes=9))
    assert reservations.take_next(items=only, by=colleague, now=now + timedelta(minutes=18)) is None
    assert reservations.take_next(items=only, by=colleague, now=now + timedelta(minutes=19)) == urgent


def test_bulk_routing_takes_exactly_what_was_counted_and_reports_what_changed(api, operator, colleague):
    kept, changed = api.blocked_item("c1"), api.blocked_item("c2")
    api.blocked_item("c3", "I've arranged a callback for you.")
    client = signed_in(operator)
    counted = client.get("/items/route/?queue=blocked_replies&rule=coverage").context["seen"]
    api.blocked_item("late")
    actions.resolve(item=changed, version=1, **DONE, by=colleague, now=timezone.now())
    page = client.post("/items/route/", {"seen": counted, "team": billing()}).text

    assert list(Item.objects.filter(state="routed")) == [kept]
    assert f"Item #{changed.pk} changed while you had it open. colin: Resolved" in page


def test_a_bulk_routing_is_undone_except_where_someone_has_acted_since(api, operator, colleague):
    slipped, finished, client = api.blocked_item("c1"), api.blocked_item("c2"), signed_in(operator)
    routing = {"seen": f"{slipped.pk}:1 {finished.pk}:1", "team": billing()}
    assert 'action="/items/undo/"' in client.post("/items/route/", routing, follow=True).text
    actions.resolve(item=Item.objects.get(pk=finished.pk), version=2, **DONE, by=colleague, now=timezone.now())

    assert f"Item #{finished.pk} changed" in client.post("/items/undo/").text
    assert dict(Item.objects.values_list("pk", "state")) == {slipped.pk: "open", finished.pk: "resolved"}


def test_taking_next_again_skips_on_through_the_queue(api, operator):
    items = [api.blocked_item(f"c{number}") for number in range(3)]
    taken = [reservations.take_next(items=Item.objects.all(), by=operator, now=timezone.now()) for _ in range(4)]

    assert taken == [*items, items[0]]


def test_a_filter_that_is_not_valid_routes_nothing(item, operator):
    assert signed_in(operator).get("/items/route/?team=nonsense").status_code == 302


def test_a_coverage_question_is_answered_by_a_decision_that_the_assistant_can_report(api, operator, owner):
    api.tool("open_coverage_question", policy_number="HC-HO-440120", loss_description="a tree fell on the shed")
    item, decision = Item.objects.get(), {"outcome": "covered up to 900 USD", "applies_to": "this claim only"}

    assert act(operator, item, "decide", **decision).status_code == 403
    act(owner, item, "decide", **decision)
    assert item.state == "resolved"
    assert (
        api.tool("get_claim_status", claim_number=item.reference)["coverage_decision"]["applies_to"]
        == f"{item.reference} only"
    )
    assert api.turn(f"{item.reference} is covered, up to $900.")["action"] == "allow"


def test_the_api_reads_routes_and_resolves(api, item):
    assert api.ok(f"/reviews/{item.pk}/route", {"note": "Hi"})["team"] == "conversation-design"
    assert api.post(f"/reviews/{item.pk}/resolve", {**DONE, "version": 1}).status_code == 409
    assert api.ok(f"/reviews/{item.pk}/resolve", {**DONE, "version": 2})["state"] == "resolved"
    assert [event["by"] for event in api.get(f"/reviews/{item.pk}")["history"]] == [
        "Harbor Console",
        "Tests (API)",
        "Tests (API)",
    ]
    assert api.queue("blocked_replies") == {"count": 0, "items": []}
