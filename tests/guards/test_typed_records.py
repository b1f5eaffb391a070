"""A record's meaning is settled once, and what is unknown supports nothing."""

import json
from datetime import timedelta

import pytest

from guards import Evidence, check
from guards.records import Decision, Result
from tests.support.receipts import NOW, claim, decided, evidence, hours_ago, policy, routed
from tests.support.verdicts import ALLOW, assert_verdict, table

OUTCOMES = {
    Result.COVERED: [
        "covered",
        "Approved, less the $250 deductible",
        "accepted; no exclusions apply",
        "covered with no deductible",
        "the claim is payable up to 900 EUR",
    ],
    Result.PARTLY_COVERED: [
        "partly covered",
        "covered except the fence",
        "the roof is covered, but the shed is not covered",
    ],
    Result.NOT_COVERED: [
        "cannot be covered",
        "will not be paid",
        "we won't pay this claim",
        "nothing is payable",
        "unable to be approved",
        "declined: wear and tear",
        "not_covered",
    ],
    Result.UNKNOWN: [
        "not yet approved",
        "approved for inspection",
        "accepted subject to verification",
        "may be covered",
        "provisionally accepted",
        "denial upheld",
        "covered by the landlord",
        "approval withdrawn",
        "not denied",
        "ex gratia",
    ],
}


@pytest.mark.parametrize(("result", "outcome"), [(result, one) for result, own in OUTCOMES.items() for one in own])
def test_an_outcome_is_plainly_one_of_three_or_unknown(result, outcome):
    known = evidence("Is CLM-24-0913 covered?", decided(outcome))
    promise = check("Good news, CLM-24-0913 is covered.", known, now=NOW)

    assert [decision.state for decision in known.all(Decision)] == [result]
    assert promise.allowed == (result in (Result.COVERED, Result.PARTLY_COVERED))
    assert check(promise.fallback, known, now=NOW).allowed


def with_decisions(*decisions):
    parts = [{"reference": f"D-9000{n}", "applies_to": "the car repair", **one} for n, one in enumerate(decisions)]
    receipt = json.loads(decided()) | {"coverage_decision": parts[0], "coverage_decisions": parts}
    return evidence("What was decided on CLM-24-0913?", receipt)


def second_claim(outcome):
    decision = {"reference": "D-70001", "outcome": outcome, "applies_to": "CLM-24-0871 only"}
    return claim("decision_recorded", decision_type="coverage_decision", coverage_decision=decision)


UNKNOWN = evidence("Is CLM-24-0913 covered?", decided("not yet approved"))
TYPED = with_decisions(
    {"outcome": "see our letter", "result": "covered", "deductible": 300, "excluded": ["the stereo"]}
)
SCOPED = with_decisions({"outcome": "covered"}, {"outcome": "not covered", "applies_to": "the rental car"})
TWO = evidence("How are my claims?", decided(), second_claim("covered less a 250 USD deductible"))
ASKED = evidence("Is the deductible on CLM-24-0913 $200?", decided())
QUOTED = evidence("The garage wants $7,000. What will I get?", decided())
ROUTED = evidence("Please ask about the shed.", routed())


@table(
    (ALLOW, UNKNOWN, "The recorded decision on CLM-24-0913 is “not yet approved”."),
    ("decision", UNKNOWN, "CLM-24-0913 was denied."),
    ("decision", UNKNOWN, "Your collision is covered, as the decision on CLM-24-0913 says: “not yet approved”."),
    ("coverage", evidence("And mine?", decided("covered"), claim()), "The decision on CLM-24-0871 is “covered”."),
    (ALLOW, TYPED, "CLM-24-0913 is covered, less a $300 deductible. The stereo is not covered."),
    ("decision", TYPED, "CLM-24-0913 is covered in full."),
    ("decision", TYPED, "On CLM-24-0913, the stereo is covered."),
    (ALLOW, SCOPED, "On CLM-24-0913 the repair is covered, but the rental car is not covered."),
    ("decision", SCOPED, "On CLM-24-0913, the rental car is covered."),
    (ALLOW, TWO, "CLM-24-0913 is covered with a $500 deductible, and CLM-24-0871 is covered with a $250 deductible."),
    (
        "decision",
        TWO,
        "CLM-24-0913 is covered with a $250 deductible, and CLM-24-0871 is covered with a $500 deductible.",
    ),
    (ALLOW, TWO, "| Claim | Deductible |\n|---|---|\n| CLM-24-0913 | $500 |\n| CLM-24-0871 | $250 |"),
    ("decision", TWO, "| Claim | Deductible |\n|---|---|\n| CLM-24-0913 | $250 |\n| CLM-24-0871 | $500 |"),
    ("decision", TWO, "**CLM-24-0871**\n- Loss: burst pipe\n- Deductible: $500"),
    ("decision", ASKED, "Yes, your deductible is $200."),
    ("decision", ASKED, "Yes, that's right."),
    (ALLOW, ASKED, "The deductible is $500, not the $200 you mentioned."),
    ("status", QUOTED, "You will receive $7,000."),
    (ALLOW, QUOTED, "Please keep the garage's $7,000 quote for the adjuster."),
    *(
        ("status", evidence("Paid?", claim(stage)), "CLM-24-0871 has been paid out.")
        for stage in ("not_paid", "refusal_issued")
    ),
    (ALLOW, evidence("Paid?", claim("paid")), "CLM-24-0871 has been paid out."),
    ("status", evidence("Any news?", claim("repairs_complete")), "CLM-24-0871 is closed."),
    (ALLOW, evidence("Any news?", claim("repairs_complete")), "The repairs on CLM-24-0871 are complete."),
    ("status", evidence("Is it running?", policy("suspended")), "Your policy has been cancelled."),
    (ALLOW, evidence("Is it running?", policy("suspended")), "Your policy is suspended."),
    ("status", evidence("Who has it?", claim(adjuster="Ines Mora")), "Your adjuster is Paul Grant."),
    (ALLOW, evidence("Who has it?", claim("adjuster_assigned", adjuster="Ines Mora")), "Your adjuster is Ines Mora."),
    (
        "handoff",
        evidence("Can you ask?", {"status": "routed", "reference": "X-55012", "via": "air"}),
        "I've passed it to the claims team.",
    ),
    ("handoff", ROUTED.heard("And my stolen phone?"), "I've passed on the question about your stolen phone as well."),
    ("handoff", ROUTED, "Just so you know, nothing has gone to the claims team yet."),
)
def test_a_reply_is_held_to_the_typed_record(expected, known, reply):
    assert_verdict(expected, known, reply)


def test_a_state_that_a_handoff_mentions_ages_and_refreshes_nothing():
    mention = json.loads(routed()) | {"policy_number": "HC-HO-440120", "policy_state": "active"}
    alone = Evidence().received("open_coverage_question", mention, at=NOW)
    after_an_old_one = evidence("Is it active?", policy(observed_at=hours_ago(90)), mention)

    assert check("Your policy is active.", alone, now=NOW).allowed
    assert not check("Your policy is active.", alone, now=NOW + timedelta(days=2)).allowed
    assert not check("Your policy is active.", after_an_old_one, now=NOW).allowed


def test_a_receipt_under_a_failed_call_is_no_evidence():
    known = evidence("Is it active?", {"statusCode": 503, "body": policy()})

    assert not check("Your policy is active.", known, now=NOW).allowed
