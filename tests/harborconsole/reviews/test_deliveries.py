from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from django.utils.http import http_date
from standardwebhooks import Webhook

from harborconsole.reviews import actions
from harborconsole.reviews.deliveries import send_due
from harborconsole.reviews.models import Delivery, Item, Team
from tests.support.api import signed_in
from tests.support.servers import http_server


def route(item, by, **addresses):
    Team.objects.filter(slug="billing").update(**addresses)
    team = Team.objects.get(slug="billing")
    actions.route(item=item, version=item.version, team=team, note="Please look", by=by, now=timezone.now())
    return team


def test_a_team_is_mailed_once(item, operator, mailoutbox):
    route(item, operator, email="billing@example.com")
    send_due(timezone.now)
    send_due(lambda: timezone.now() + timedelta(days=1))

    assert [(mail.to, "Please look" in mail.body) for mail in mailoutbox] == [(["billing@example.com"], True)]


def test_a_failing_webhook_is_shown_and_retried_with_the_same_id_and_a_valid_signature(item, operator, owner):
    statuses = [500, 200]
    with http_server(lambda _: (statuses.pop(0), {})) as receiver:
        team = route(item, operator, webhook_url=receiver.url)
        send_due(timezone.now)
        assert "Answered 500" in signed_in(owner).get("/settings/teams/").text
        assert "Failing" in signed_in(operator).get(f"/items/{item.pk}/").text
        send_due(lambda: timezone.now() + timedelta(seconds=10))

    first, second = receiver.requests
    assert first.headers["webhook-id"] == second.headers["webhook-id"]
    assert Webhook(team.webhook_secret).verify(second.body, dict(second.headers))["data"]["id"] == item.pk
    assert Delivery.objects.get().error == ""


def test_a_webhook_that_is_gone_is_tried_again_only_by_hand(item, operator, owner):
    statuses, client = [410, 200], signed_in(owner)
    with http_server(lambda _: (statuses.pop(0), {})) as receiver:
        route(item, operator, webhook_url=receiver.url)
        send_due(timezone.now)
        send_due(lambda: timezone.now() + timedelta(days=1))
        assert len(receiver.requests) == 1
        assert "gone for good" in client.get("/settings/teams/").text

        client.post(f"/settings/deliveries/{Delivery.objects.get().pk}/retry/")
        send_due(timezone.now)
    assert Delivery.objects.get().sent_at


@pytest.mark.parametrize(
    ("asked", "seconds"), [("600", 600), ("{in_an_hour}", 3600), ("9" * 400, 86_400), ("0", 2), ("-5", 2), ("soon", 2)]
)
def test_a_webhook_is_left_alone_for_as_long_as_it_asks_up_to_a_day(item, operator, asked, seconds):
    now = timezone.now().replace(microsecond=0) + timedelta(hours=1)
    header = "Retry-After", asked.format(in_an_hour=http_date(now.timestamp() + 3600))
    with http_server(lambda _: (429, {}, header)) as receiver:
        route(item, operator, webhook_url=receiver.url)
        send_due(lambda: now)

    assert Delivery.objects.get().due_at == now + timedelta(seconds=seconds)


def test_a_delivery_shares_the_routings_transaction(item, operator):
    def route_then_fail():
        route(item, operator, email="billing@example.com")
        assert Delivery.objects.exists()
        raise KeyError

    with pytest.raises(KeyError):
        transaction.atomic(route_then_fail)()
    assert not Delivery.objects.exists()


def test_undoing_a_routing_recalls_a_delivery_that_has_not_gone(item, operator):
    route(item, operator, email="billing@example.com")
    actions.undo(item=item, version=item.version, by=operator, now=timezone.now())

    assert not Delivery.objects.exists()


def test_a_mail_names_the_customer_and_the_claim_with_a_readable_time(api, operator, mailoutbox, settings):
    settings.TIME_ZONE = "America/Chicago"
    api.tool("get_claim_status", claim_number="CLM-24-0952")
    Item.objects.update(due_at="2031-03-04T21:30Z")
    route(Item.objects.get(), operator, email="billing@example.com")
    send_due(timezone.now)

    assert mailoutbox[0].subject.endswith("(Imogen Castellane, CLM-24-0952)")
    assert "Customer: Imogen Castellane (HC-CUST-2041)" in mailoutbox[0].body
    assert "Due: Tuesday 4 March 2031, 15:30 CST" in mailoutbox[0].body
