"""Every item and warning can be ended by those who own it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from harborconsole.intake.models import Submission, Upload
from harborconsole.reviews.deliveries import send_due
from harborconsole.reviews.models import Delivery, Item, Team
from tests.support.api import scan, signed_in
from tests.support.forms import press
from tests.support.servers import http_server


def route(item, by, slug):
    press(signed_in(by).get(f"/items/{item.pk}/"), "Route for review", team=Team.objects.get(slug=slug).pk)


def test_a_scan_that_nobody_can_be_asked_for_says_so_and_can_be_ended(api, operator, settings):
    settings.SCANNER = "external"
    file_id, client = api.upload().json()["file_id"], signed_in(operator)
    scan()
    item = Item.objects.get()
    page = client.get(f"/items/{item.pk}/")

    assert ("cannot call your external scanner" in page.text, "Scan again" in page.text) == (True, False)
    assert client.post(f"/items/{item.pk}/scan_again/", {"version": 1}).status_code == 409
    assert "It never answers" in press(page, "End the scan", reason="It never answers").text
    assert api.ok(f"/files/{file_id}/scan", {"result": "clean"})["state"] == "failed"
    assert api.queue("scanning_attachments")["count"] == 0


def test_a_filed_drafts_stuck_scan_can_be_ended(api, operator, settings):
    draft = api.draft()
    api.confirm(draft), api.submit(draft)
    filed, settings.SCANNER = Submission.objects.get().version.content, "external"
    api.upload()
    press(signed_in(operator).get(f"/items/{Item.objects.get(kind='scan').pk}/"), "End the scan", reason="Stuck")

    assert (Upload.objects.get().state, Item.objects.get(kind="scan").state) == ("failed", "resolved")
    assert Submission.objects.get().version.content == filed


def test_a_designer_works_in_the_inbox_of_conversation_design_and_no_other(api, operator, designer):
    theirs, other, client = api.blocked_item("c1"), api.blocked_item("c2"), signed_in(designer)
    route(theirs, operator, "conversation-design"), route(other, operator, "billing")
    page = press(press(client.get("/teams/conversation-design/"), "Take next"), "Assign", assignee=designer.pk)
    page = press(press(page, "Send back", note="A slip"), "Undo")
    press(page, "Resolve", outcome="assistant_fixed", reason="A new prompt")

    assert Item.objects.get(pk=theirs.pk).outcome == "assistant_fixed"
    refused = [
        client.post(f"/items/{other.pk}/resolve/", {"version": 2, "outcome": "no_action", "reason": "x"}),
        client.post(f"/items/{other.pk}/reserve/", {"version": 2}),
        client.post(f"/items/{theirs.pk}/answer/", {"version": 2, "text": "Hello"}),
        client.post("/items/next/", {"query": "team=billing"}),
        client.post("/items/next/", {"query": "team=conversation-design&team=billing"}),
    ]
    assert {answer.status_code for answer in refused} == {403}


@pytest.mark.parametrize(("button", "typed"), [("Save team", {"webhook_url": ""}), ("Give up", {})])
def test_a_failing_webhook_ends_when_it_is_removed_or_given_up_on(item, operator, owner, button, typed):
    client, team = signed_in(owner), Team.objects.get(slug="billing")
    with http_server(lambda _: (500, {})) as receiver:
        Team.objects.filter(pk=team.pk).update(webhook_url=receiver.url)
        route(item, operator, "billing")
        send_due(timezone.now)
        assert "is failing" in client.get("/").text
        press(client.get(f"/settings/teams/{team.pk}/"), button, **typed)
        send_due(lambda: timezone.now() + timedelta(days=1))

    assert (len(receiver.requests), "is failing" in client.get("/").text) == (1, False)
    assert "Given up" in client.get(f"/items/{item.pk}/").text


def test_a_delivery_whose_address_went_before_its_turn_does_not_fail(item, operator):
    Team.objects.update(email="team@example.com")
    route(item, operator, "billing")
    Team.objects.update(email="")
    send_due(timezone.now)

    assert list(Delivery.objects.values_list("due_at", "sent_at", "error")) == [(None, None, "")]
