"""Watch mode, and the pilot report."""

import csv
import io

import pytest
from django.utils import timezone

from harborconsole.conversations import judging
from harborconsole.conversations.marks import mark_turn
from harborconsole.conversations.models import Turn
from harborconsole.reviews.models import Item
from harborconsole.staff.models import ApiKey
from tests.support.api import ACCOUNT, PROMISE, signed_in

FILED = "Your claim has been filed."


def outcome(answer):
    return answer["action"], answer["would_have"]


def set_rule(owner, rule, mode):
    assert signed_in(owner).post("/pilot/rules/", {"rule": rule, "mode": mode}).status_code == 302


def test_a_watched_reply_is_checked_and_stored_and_never_withheld(api):
    answers = [api.turn(PROMISE, mode="watch") for _ in range(3)] + [api.turn(PROMISE, mode="watch", can_retry=False)]

    assert list(map(outcome, answers)) == [("allow", "retry")] * 3 + [("allow", "replace")]
    assert {(one["text"], one["feedback"], one["findings"][0]["rule"]) for one in answers} == {
        (PROMISE, None, "coverage")
    }
    assert [outcome(api.turn("Hello.", mode="watch")), outcome(api.turn(PROMISE))] == [("allow", None), ("retry", None)]


def test_the_default_mode_is_the_keys(api, owner):
    signed_in(owner).post(f"/pilot/keys/{api.key.pk}/", {"watch": ""})

    assert [api.turn(PROMISE)["action"], api.turn(PROMISE, mode="enforce")["action"]] == ["allow", "retry"]


def test_a_watched_rule_withholds_nothing_and_hides_no_other_rule(api, owner):
    set_rule(owner, "coverage", "watch")
    assert [api.turn(reply)["action"] for reply in (PROMISE, f"{PROMISE} {FILED}")] == ["allow", "retry"]
    assert Item.objects.latest("pk").rule == "filing"

    # Two rules object to these same words, and only the first is reported.
    both = "Your shed is covered and the claim is closed"
    assert api.turn(both, "c2")["action"] == "retry"


def test_rules_are_turned_on_one_at_a_time_for_a_watching_key(api, owner, monkeypatch):
    ApiKey.objects.update(mode="watch")
    set_rule(owner, "filing", "enforce")
    assert [api.turn(reply)["action"] for reply in (PROMISE, FILED)] == ["allow", "retry"]
    assert api.turn(FILED, mode="watch")["action"] == "allow"

    monkeypatch.setattr(judging, "check", lambda *_, **__: 1 / 0)
    assert api.turn("Hello.")["action"] == "replace"
    set_rule(owner, "filing", "")
    assert api.turn("Hello.")["action"] == "allow"


def test_every_page_and_export_says_that_the_customer_got_it(api, owner):
    api.tool("get_claim_status", claim_number="CLM-24-0871")
    api.turn(PROMISE, account=ACCOUNT, mode="watch", can_retry=False)
    turn, client = Turn.objects.get(), signed_in(owner)
    pages = ["/replies/", f"/replies/{turn.pk}/", f"/items/{turn.item_id}/", "/conversations/", "/claims/CLM-24-0871/"]

    for url in [*pages, f"/conversations/{turn.conversation_id}/"]:
        text = client.get(url).text
        assert ("Would have been blocked" in text, "Not sent" in text, "Fallback" in text) == (True, False, False), url
    assert "the customer got it" in client.get("/queues/blocked_replies/").text
    assert "<strong>0</strong> blocked" in client.get("/").text
    (row,) = exported(client, "/replies/?verdict=watched&format=csv")
    assert (row["Action"], row["Would have"], row["Customer got"]) == ("allow", "replace", PROMISE)


def exported(client, url):
    return list(csv.DictReader(io.StringIO(client.get(url).getvalue().decode("utf-8-sig"))))


def test_the_pilot_report_counts_each_rule_with_its_marks_and_conversations(api, owner):
    for conversation, reply in [("a", PROMISE), ("a", f"{PROMISE} {FILED}"), ("b", PROMISE), ("c", "Hello.")]:
        api.turn(reply, conversation, mode="watch")
    api.turn(FILED, "d")
    for turn, was_right in zip(Turn.objects.order_by("pk"), (True, True, False), strict=False):
        mark_turn(turn=turn, guard_was_right=was_right, by=owner, now=timezone.now())
    rows = {row.pop("Rule"): list(map(float, row.values())) for row in exported(signed_in(owner), "/pilot/?format=csv")}

    assert rows["coverage"] == pytest.approx([3, 0, 3, 2, 0.208, 0.939, 2, 4])
    assert rows["filing"] == pytest.approx([1, 1, 1, 1, 0.207, 1, 2, 4])
    assert (rows["any"][:2], rows["any"][-2:]) == ([3, 1], [3, 4])
