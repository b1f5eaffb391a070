"""A claim file that an auditor can trust."""

import csv
import io
import json

from django.core.management import call_command
from django.utils import timezone

from harborconsole.conversations.marks import mark_turn
from harborconsole.conversations.models import Turn
from harborconsole.intake.models import Submission
from tests.support.api import ACCOUNT, OTHER_ACCOUNT, PROMISE, signed_in

CLAIM = "CLM-24-0871"


def rows_of(person, number=CLAIM):
    exported = signed_in(person).get(f"/claims/{number}/?format=csv").getvalue().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(exported)))


def said(person):
    return [(row["Conversation"], row["Detail"]) for row in rows_of(person) if row["What"] == "Said"]


def test_it_has_every_conversation_of_the_customers_that_names_the_claim_word_for_word(api, owner):
    typed = "About clm\u201124\u20110871: mail me at jo_b@example.com"
    api.turn("Hello.", "web", account=ACCOUNT, events=[{"user": typed}])
    api.turn(f"Do you mean {CLAIM}?", "sms", mode="watch")
    api.turn("Hello.", "stranger", account=OTHER_ACCOUNT, events=[{"user": CLAIM}])

    assert said(owner) == [("web", typed), ("web", "Hello."), ("sms", f"Do you mean {CLAIM}?")]


def test_an_imported_reply_was_said_and_its_fallback_was_not(desk, owner, tmp_path):
    messages = [{"role": "user", "content": f"Is {CLAIM} covered?"}, {"role": "assistant", "content": PROMISE}]
    (tmp_path / "old.json").write_text(json.dumps({"id": "old", "messages": messages}))
    call_command("import_conversations", tmp_path / "old.json")

    assert [text for _, text in said(owner)] == [message["content"] for message in messages]
    assert not any("Not sent" in row["Detail"] for row in rows_of(owner))


def test_a_decision_has_its_own_decider_and_date(api, owner):
    decided = {
        "outcome": "covered",
        "applies_to": "all",
        "decided_by": "Pat Handler",
        "decided_at": "2026-03-04T10:00:00Z",
    }
    api.ok(f"/claims/{CLAIM}/decisions", decided)
    (row,) = (row for row in rows_of(owner) if row["What"] == "Decided")

    assert (row["By"], row["When"][:16], "Entered by Tests (API)" in row["Note"]) == (
        "Pat Handler",
        "2026-03-04T10:00",
        True,
    )


def test_it_has_tool_results_and_marks_and_no_time_that_ages_on_paper(api, owner):
    receipt = api.tool("get_claim_status", claim_number=CLAIM)
    api.turn("Hello.")
    mark_turn(turn=Turn.objects.get(), guard_was_right=True, by=owner, now=timezone.now())
    rows = {row["What"]: row for row in rows_of(owner)}

    assert (json.loads(rows["Tool call"]["Result"]), "rightly allowed" in rows["Marked"]["Detail"]) == (receipt, True)
    assert " ago<" not in signed_in(owner).get(f"/claims/{CLAIM}/").text


def test_a_claim_that_was_filed_outside_has_a_file(api, owner):
    api.confirm(draft := api.draft())
    api.submit(draft)
    Submission.objects.update(reference="EXT-77120")

    assert "Filed with your claims system" in signed_in(owner).get("/claims/EXT-77120/").text
    assert {"Tool call", "Answered", "Filed"} <= {row["What"] for row in rows_of(owner, "EXT-77120")}
