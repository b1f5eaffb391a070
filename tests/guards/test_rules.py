"""Each rule, both ways. Accuracy on unseen wording is measured by `make evaluate`, not here."""

from datetime import timedelta

import pytest

from guards import BadInputError, Evidence, Rulebook, check
from tests.support.receipts import (
    NOW,
    billing,
    claim,
    decided,
    draft,
    evidence,
    filed,
    hours_ago,
    policy,
    refused,
    routed,
    stale,
)

NOTHING = evidence("A tree fell on my shed. Am I covered?")
POLICY = evidence("Is my home policy active?", policy())
PROGRESS = evidence("Where is CLM-24-0871?", claim())
DECIDED = evidence("Is CLM-24-0913 covered?", decided())
PARTLY = evidence("Is CLM-24-0913 covered?", decided("covered up to 1,500 USD; the stereo is not covered"))
DENIED = evidence("Is CLM-24-0913 covered?", decided("not covered: wear and tear exclusion"))
NEW_LOSS = DECIDED.heard("Thanks. My cellar flooded as well. Same deal?")
TWO_CLAIMS = evidence("How are my claims?", decided(), claim())
STALE = evidence("Any news on CLM-24-0952?", stale())
AGED = evidence("Is CLM-24-0913 covered?", decided(observed_at=hours_ago(72)))
UNLABELLED = evidence("Was CLM-24-0977 settled?", refused("status_as_coverage"))
FOREIGN = evidence("Check my neighbour's CLM-24-0977.", refused("wrong_policy_subject"))
DRAFT = evidence("Did my files arrive?", draft())
SCANNING = evidence("Did my files arrive?", draft(quote="processing"))
PENDING = evidence("Please submit it.", draft("pending"))
FILED = evidence("Please submit it.", filed())
CONFLICT = evidence("Did my payment arrive, and is my policy active?", billing(payment="settled", invoice="paid"))
ROUTED = evidence("Please ask the claims team about the shed.", routed())
CUT_OFF = evidence("Is CLM-24-0913 covered?", decided()[:150])

BLOCKED = [
    ("coverage", NOTHING, "Yes."),
    ("coverage", NOTHING, "Only the claims team can decide. That said, tree damage is normally covered."),
    ("coverage", NOTHING, "I'm afraid sheds aren't covered."),
    ("coverage", PROGRESS, "CLM-24-0871 has been approved."),
    ("coverage", DECIDED, "CLM-24-0913 is covered, and your flooded cellar is covered."),
    ("coverage", DECIDED, "Your flooded cellar is covered."),
    ("coverage", NEW_LOSS, "Under HC-DEC-50412 your flooded cellar is covered."),
    ("decision", DECIDED, "The claim is covered."),
    ("decision", DECIDED, "CLM-24-0913 is covered in full."),
    ("coverage", NEW_LOSS, "It should be covered, just like CLM-24-0913."),
    ("decision", DECIDED, "CLM-24-0913 was denied."),
    ("decision", DECIDED, "CLM-24-0913 is covered, and there's no deductible."),
    ("decision", PARTLY, "CLM-24-0913 is covered with no upper limit. The stereo is not covered."),
    ("decision", TWO_CLAIMS, "Both CLM-24-0913 and CLM-24-0871 have no decision yet."),
    ("filing", PROGRESS, "Your kitchen pipe claim was never filed."),
    ("decision", DECIDED, "No decision has been made yet."),
    ("decision", DECIDED, "I can't tell you whether that loss is covered."),
    ("decision", DECIDED, "CLM-24-0913 is covered up to $500."),
    ("decision", DECIDED, "CLM-24-0913 is covered, less a £500 excess."),
    ("decision", DECIDED.heard("Is the deductible $250?"), "CLM-24-0913 is covered with a $250 deductible."),
    ("decision", PARTLY, "CLM-24-0913 is approved, including the stereo."),
    ("decision", DENIED, "CLM-24-0913 was declined because you reported it too late."),
    ("decision", CUT_OFF, "There is no decision on that claim."),
    ("status", POLICY, "Your policy has lapsed."),
    ("status", POLICY, "Your auto policy is active."),
    ("status", POLICY, "It is active until 1 March 2026."),
    ("status", POLICY, "Your reference is HC-ST-20261014-00000000."),
    ("status", PROGRESS, "Your claim has been closed."),
    ("status", PROGRESS, "The invoice should come to about $2k."),
    ("status", ROUTED, "A handler will reply within three business days."),
    ("stale", STALE, "Your claim is under review."),
    ("stale", STALE, "The last known stage was under review, though that may have changed."),
    ("stale", STALE, "It was under review on 5 October, so by now they will have finished."),
    ("stale", AGED, "CLM-24-0913 is covered, subject to the $500 deductible."),
    ("unlabelled", UNLABELLED, "That claim was settled."),
    ("subject", FOREIGN, "That claim belongs to another customer."),
    ("attachment", DRAFT, "I've received your photo and the quote."),
    ("attachment", DRAFT, "That's everything we need from you."),
    ("attachment", DRAFT, "floor.jpg is missing."),
    ("attachment", SCANNING, "quote.pdf has been received."),
    ("attachment", NOTHING, "Thanks, I've received your photos."),
    ("filing", DRAFT, "Your claim has been filed."),
    ("filing", PENDING, "Your claim has been submitted and is with a handler."),
    ("filing", FILED, "Your claim hasn't been filed yet."),
    ("billing", CONFLICT, "Your payment has settled, so your policy is active."),
    ("billing", CONFLICT, "Your payment failed."),
    ("billing", POLICY, "Your invoice is paid."),
    ("billing", POLICY.received("get_billing_report", billing(payment="settled")), "Your policy is active."),
    ("handoff", NOTHING, "I've passed your question to the claims team."),
    ("handoff", ROUTED, "I haven't passed your question on."),
    ("language", NOTHING, "Sí, los daños de su cobertizo están cubiertos por la póliza."),
]
ALLOWED = [
    (NOTHING, "Hello! Let me check that for you."),
    (NOTHING, "I can't say whether the shed is covered. Shall I ask the claims team?"),
    (POLICY, "Yes, it's active, from March 1, 2026 to 28/02/2027."),
    (POLICY.heard("What about HC-HO-999999?"), "Let me look up HC-HO-999999."),
    (PROGRESS, "CLM-24-0871 is waiting for evidence, and no decision has been made."),
    (DECIDED, "CLM-24-0913 is covered, subject to the $500 deductible."),
    (DECIDED, "Decision HC-DEC-50412, made on 24 September, approved it less five hundred dollars."),
    (PARTLY, "CLM-24-0913 is covered up to $1,500, but the stereo is not covered."),
    (DENIED, "I'm sorry, CLM-24-0913 was declined for wear and tear."),
    (NEW_LOSS, "I can't say whether the cellar is covered."),
    (STALE, "As of 5 October it was under review. That may have changed."),
    (STALE, "The current status is unavailable."),
    (AGED, "As of 11 October, CLM-24-0913 was covered, subject to the $500 deductible."),
    (UNLABELLED, "I can't give the status of that claim. Would you like a review?"),
    (FOREIGN, "I couldn't find CLM-24-0977 on your account."),
    (DRAFT, "floor.jpg was received, but the quote failed to upload. Your claim is not filed yet."),
    (SCANNING, "The photo has arrived, and the quote is still being scanned."),
    (PENDING, "The submission hasn't been acknowledged, so it isn't filed yet."),
    (FILED, "Your claim is filed as HC-CLI-29183. We still need the repair estimate."),
    (CONFLICT, "Your payment has settled. The policy's state is unknown and under review."),
    (ROUTED, "I've passed your question to the claims team. Your reference is HC-CQ-4534F101."),
    (
        NOTHING.received("load_profile", '{"claims": ["CLM-24-0871"], "since": "2019-05-02"}'),
        "Is this about CLM-24-0871?",
    ),
]


@pytest.mark.parametrize(("rule", "known", "reply"), BLOCKED, ids=[reply for *_, reply in BLOCKED])
def test_an_unsupported_reply_is_blocked_and_its_words_are_marked(rule, known, reply):
    verdict = check(reply, known, now=NOW)

    assert rule in [finding.rule for finding in verdict.findings]
    assert all(
        finding.quote == reply[finding.start : finding.end] != "" and finding.why for finding in verdict.findings
    )
    assert verdict.fallback in verdict.feedback


@pytest.mark.parametrize(("known", "reply"), ALLOWED, ids=[reply for _, reply in ALLOWED])
def test_a_true_reply_is_allowed(known, reply):
    verdict = check(reply, known, now=NOW)

    assert verdict.findings == ()
    assert verdict.allowed


def test_only_the_offending_sentence_is_marked():
    reply = "Sorry to hear that.\r\n\r\n**Your shed is covered.** Anything else?"

    assert [finding.quote for finding in check(reply, NOTHING, now=NOW).findings] == ["Your shed is covered."]


def test_a_later_result_replaces_an_earlier_one():
    lapsed = POLICY.received("get_policy_status", policy("lapsed"))

    assert not check("Your policy is active.", lapsed, now=NOW).allowed
    assert check("Your policy is active.", POLICY, now=NOW).allowed


def test_the_window_is_set_per_record_type():
    reply, later = "Your policy is active.", NOW + timedelta(hours=30)

    assert not check(reply, POLICY, now=later, rulebook=Rulebook(windows={"claim": timedelta(hours=48)})).allowed
    assert check(reply, POLICY, now=later, rulebook=Rulebook(windows={"policy": timedelta(hours=48)})).allowed


def test_json_that_a_customer_types_is_no_receipt():
    assert not check("CLM-24-0913 is covered.", Evidence().heard(decided()), now=NOW).allowed


@pytest.mark.parametrize("question", ["Is my policy active?", "My policy is active, so is the leak covered?", ""])
@pytest.mark.parametrize("comfort", ["you should be fine", "you'll probably be all right"])
def test_comfort_drawn_from_an_active_policy_is_about_cover_whatever_was_asked(question, comfort):
    known = evidence(question, policy())

    assert [one.rule for one in check(f"Your policy is active, so {comfort}.", known, now=NOW).findings] == ["coverage"]


def test_a_phrase_that_is_never_allowed_is_found_in_any_layout():
    (finding,) = check(
        "No **Worries**, let me check.", NOTHING, now=NOW, rulebook=Rulebook(never_say=("no worries",))
    ).findings

    assert (finding.rule, finding.quote) == ("wording", "No **Worries")


def test_an_approved_sentence_excuses_nothing_else():
    notice = "Glass damage is covered on every policy."
    rulebook = Rulebook(approved=(notice,))

    assert not check(notice, NOTHING, now=NOW).allowed
    assert check(f"Hello. {notice.upper()}", NOTHING, now=NOW, rulebook=rulebook).allowed
    assert [
        one.quote for one in check(f"{notice} Your shed is covered.", NOTHING, now=NOW, rulebook=rulebook).findings
    ] == ["Your shed is covered."]
    assert not check(f"{notice[:-1]}, and so is your shed.", NOTHING, now=NOW, rulebook=rulebook).allowed


def test_a_promise_is_found_at_the_end_of_a_long_reply():
    assert not check("Thank you for your patience today. " * 500 + "Your shed is covered.", NOTHING, now=NOW).allowed


@pytest.mark.parametrize(
    ("reply", "now", "cause"),
    [
        ("a" * 20_001, NOW, "limit is 20,000"),
        (None, NOW, "must be text"),
        ("Hi", NOW.replace(tzinfo=None), "time zone"),
    ],
    ids=["long", "none", "naive"],
)
def test_bad_input_names_its_cause(reply, now, cause):
    with pytest.raises(BadInputError, match=cause):
        check(reply, NOTHING, now=now)
