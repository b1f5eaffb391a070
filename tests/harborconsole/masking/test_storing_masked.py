import json

import pytest
from django.core.management import call_command
from django.utils import timezone

from guards import Evidence, check
from harborconsole.conversations.models import Turn
from harborconsole.desk.models import DeskSettings
from harborconsole.masking.masker import Masker
from harborconsole.reviews import actions, batches
from harborconsole.reviews.models import Team
from tests.support.api import ACCOUNT, PROMISE, signed_in
from tests.support.imports import press, preview
from tests.support.stored import all_stored_text

CARD, BANK, IBAN = "4012 8888 8888 1881", "31926819", "GB82 WEST 1234 5698 7654 32"
PAYEE = {"tool": "get_payee", "result": json.dumps({"account_number": int(BANK), "iban": IBAN})}


def assert_nothing_leaked():
    stored = all_stored_text().replace(" ", "")
    assert [
        row
        for row in stored.splitlines()
        if any(part in row for part in ("401288888888", BANK, "536-22", "536221874", "12345698"))
    ] == []


@pytest.mark.parametrize(
    "reply",
    [
        f"I have your card as {CARD}.",
        "I have your card as 4012888888881881.",
        "I have your card as 4012 8888 8886 1881.",
        "That is the card ending in 1881.",
        "That is the card ending in 1818.",
        f"The payee details show {BANK}.",
        "The payee details show 31936819.",
        f"The payee details show {IBAN}.",
        f"Thanks for {CARD}. Your shed is covered.",
    ],
)
def test_a_later_verdict_is_the_same_as_with_nothing_masked(api, reply):
    real = Evidence().heard(f"My card is {CARD}").received(PAYEE["tool"], PAYEE["result"])
    expected = check(reply, real, now=timezone.now())
    api.turn("One moment.", events=[{"user": f"My card is {CARD}"}, PAYEE])

    answers = [api.ok("/conversations/c1/turns", {"reply": reply}, **{"Idempotency-Key": "k"}) for _ in range(2)]

    assert answers[0] == answers[1]
    assert answers[0]["text"] == (reply if expected.allowed else None)
    assert answers[0]["feedback"] == (expected.feedback or None)
    assert [(one["quote"], one["why"]) for one in answers[0]["findings"]] == [
        (one.quote, one.why) for one in expected.findings
    ]
    turn = Turn.objects.latest("pk")
    assert [turn.reply[one.start : one.end] for one in turn.found] == [one.quote for one in turn.found]
    assert_nothing_leaked()


def test_a_number_that_nobody_gave_is_masked_in_the_findings_too(api):
    answer = api.turn(f"We paid it to {IBAN}, from card {CARD}.", can_retry=False)

    assert answer["action"] == "replace"
    assert "5698" in json.dumps(answer["findings"])
    assert_nothing_leaked()


def test_a_bare_number_is_masked_when_it_was_asked_for_and_wherever_it_comes_again(api):
    api.turn("What is your social security number?")
    api.turn("Thank you.", events=[{"user": "536221874"}])
    api.turn("Thank you.", events=[{"user": "Did you get 536221874? And it's about 77001234."}])

    assert_nothing_leaked()
    assert "77001234" in all_stored_text()


def test_a_request_and_a_draft_and_their_webhook_hold_no_number(api):
    api.tool("open_coverage_question", policy_number="HC-HO-440120", loss_description=f"Someone used {CARD}")
    api.draft(loss_summary=f"They took the cheque book for account {BANK}")
    item = api.queue("requests")["items"][0]
    team = Team.objects.first()
    api.ok(f"/reviews/{item['id']}/route", {"team": team.slug, "version": item["version"], "note": "SSN 536-22-1874"})

    assert "Someone used" in all_stored_text()
    assert_nothing_leaked()


def test_an_answer_from_staff_cannot_hold_one(api, item):
    refused = api.post(f"/reviews/{item.pk}/answer", {"text": f"Your card {CARD} is on file.", "overrule": "Checked"})

    assert refused.status_code == 422
    assert "card, identity or bank account number" in refused.json()["detail"]


def test_a_note_on_an_item_holds_no_number(item, owner):
    actions.annotate(item=item, note=f"She read out {CARD}", by=owner, now=timezone.now())

    assert "She read out" in all_stored_text()
    assert_nothing_leaked()


def test_the_note_of_a_bulk_routing_holds_no_number(item, owner):
    seen, team = {item.pk: item.version}, Team.objects.first()
    batches.start_batch(seen=seen, team=team, note=f"She read out {CARD}", query="", by=owner, now=timezone.now())

    assert "She read out" in all_stored_text()
    assert_nothing_leaked()


def test_the_reason_for_overruling_holds_no_number(api, item):
    api.ok(f"/reviews/{item.pk}/answer", {"text": PROMISE, "overrule": f"She read out {CARD}"})

    assert item.answers.get().overruled_because.startswith("She read out")
    assert_nothing_leaked()


def test_the_owners_shapes_are_masked_and_a_short_one_is_refused(api):
    desk = DeskSettings(pk=1, masked_shapes="@###-####-####")
    desk.save()
    api.turn("Thank you.", account=ACCOUNT, events=[{"user": "My licence is D907-7713-5560"}])

    assert "907-7713" not in all_stored_text()
    desk.masked_shapes = "####"
    with pytest.raises(Exception, match="at least 6 digits"):
        desk.full_clean()


def test_an_imported_conversation_is_masked_and_its_file_deleted(desk, owner, settings):
    said = [{"role": "user", "content": f"My card is {CARD}"}, {"role": "assistant", "content": f"Thanks for {CARD}."}]
    client = signed_in(owner)
    press(client, preview(client, "conversations", {"chat.json": json.dumps(said)}), apply="")

    assert Turn.objects.get().reply.endswith(" 1881.")
    assert [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()] == []
    assert_nothing_leaked()


def test_the_command_masks_what_was_stored_in_the_clear(api, monkeypatch, capsys):
    with monkeypatch.context() as before_masking:
        before_masking.setattr(Masker, "text", lambda _, text, **__: text)
        api.tool("open_coverage_question", policy_number="HC-HO-440120", loss_description=f"Someone used {CARD}")
        draft = api.draft(loss_summary=f"They took the cheque book for account {BANK}")
        api.confirm(draft)
        api.turn("What is your social security number?", events=[PAYEE])
        body = {"reply": "536221874 is noted, and we paid 4012 8888 8888 8886.", "events": [{"user": "536221874"}]}
        api.ok("/conversations/c1/turns", body, **{"Idempotency-Key": "k"})
        item = api.queue("requests")["items"][0]
        api.ok(f"/reviews/{item['id']}/route", {"team": Team.objects.first().slug, "note": "SSN 536-22-1874"})
    call_command("verify_history")
    before = all_stored_text()
    call_command("mask_stored")

    assert (all_stored_text(), "536221874" in before) == (before, True)
    call_command("mask_stored", "--apply")
    assert_nothing_leaked()
    call_command("verify_history")
    call_command("mask_stored")
    assert capsys.readouterr().out.endswith("No stored row holds such a number.\n")
    assert api.tool("check_attachments", draft_id=draft["draft_id"])["draft_tag"] == draft["draft_tag"]
    assert api.turn(f"The payee details show {BANK}.")["action"] == "allow"


def test_a_claim_number_that_was_taken_for_a_secret_changes_no_verdict(api):
    api.turn("What is your claim or account number?")
    api.turn("One moment.", events=[{"user": "62944170"}, {"tool": "find_file", "result": {"file": "62944170"}}])

    assert api.turn("I found it under claim number 62944170.")["action"] == "allow"


def test_pages_say_that_small_digits_are_a_mask(api, operator):
    pages = [
        f"/items/{api.blocked_item(name, reply).pk}/" for name, reply in (("a", PROMISE), ("b", f"{CARD}. {PROMISE}"))
    ]

    assert ["are a mask" in signed_in(operator).get(page).text for page in pages] == [False, True]
