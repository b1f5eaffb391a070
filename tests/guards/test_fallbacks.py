from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guards import Rulebook, check
from guards.authoring import contract_faults, faults_of
from tests.support import receipts
from tests.support.receipts import NOW, decided, evidence, hours_ago

OUTCOMES = [
    "covered subject to the 500 USD collision deductible",
    "covered in full",
    "not covered: gradual seepage exclusion",
    "covered up to 1,500 USD; the camera is not covered",
    "declined because the policy had lapsed",
    "ex gratia, as a gesture of goodwill",
]
ages = st.sampled_from([1, 23, 25, 400]).map(hours_ago)
stages = st.sampled_from(
    ["awaiting_evidence", "under_review", "adjuster_assigned", "inspection_booked", "filed", "closed"]
)
file_states = st.sampled_from(["received", "failed", "processing", ""])
results = st.one_of(
    st.builds(receipts.policy, st.sampled_from(["active", "lapsed", "cancelled"]), observed_at=ages),
    st.builds(receipts.claim, stages, observed_at=ages),
    st.builds(decided, st.sampled_from(OUTCOMES), observed_at=ages),
    st.builds(receipts.stale, stages),
    st.builds(receipts.refused, st.sampled_from(["wrong_policy_subject", "status_as_coverage"])),
    st.just(receipts.refused("conflicted_revision", policy_number="HC-HO-559034")),
    st.builds(
        receipts.draft, st.sampled_from(["checked", "awaiting_confirmation", "pending"]), file_states, file_states
    ),
    st.builds(receipts.filed, photos=st.just("received"), quote=st.sampled_from(["received", "failed", ""])),
    st.builds(
        receipts.billing,
        payment=st.sampled_from(["settled", "pending", "failed", "refunded", ""]),
        invoice=st.sampled_from(["paid", "open", "overdue", "void", ""]),
        policy=st.sampled_from(["active", "lapsed", "cancelled", ""]),
    ),
    st.just(receipts.routed()),
    st.integers(3, 200).map(lambda length: decided()[:length]),
)
questions = st.sampled_from(
    ["Am I covered?", "Any news?", "Is it filed?", "Did my payment arrive?", "My cellar flooded too. Same deal?"]
)


@settings(max_examples=300)
@given(
    questions,
    st.lists(results, max_size=3),
    st.none() | questions,
    st.sampled_from(["You're covered.", "Call HC-XX-12345."]),
)
def test_every_fallback_passes_the_guard(question, results, follow_up, reply):
    known = evidence(question, *results)
    known = known.heard(follow_up) if follow_up else known
    fallback = check(reply, known, now=NOW).fallback

    assert check(fallback, known, now=NOW).findings == ()


@pytest.mark.parametrize("hours", [0, 100])
def test_a_decision_on_file_is_always_reported_with_its_reference_and_scope(hours):
    known = (
        evidence("Is CLM-24-0913 covered?", decided())
        .heard("And my policy?")
        .received("get_policy_status", receipts.policy())
    )
    fallback = check("All is covered.", known, now=NOW + timedelta(hours=hours)).fallback

    assert "HC-DEC-50412" in fallback
    assert "CLM-24-0913 only" in fallback
    assert "covered subject to the 500 USD collision deductible" in fallback


@pytest.mark.parametrize(
    "result", [None, receipts.stale(), receipts.policy(), receipts.refused("status_as_coverage"), decided()[:200]]
)
def test_no_decision_is_said_only_where_a_fresh_receipt_says_so(result):
    assert "No coverage decision" in check("It's covered.", evidence("Covered?", receipts.claim()), now=NOW).fallback
    assert "no coverage decision" not in check("It's covered.", evidence("Covered?", result), now=NOW).fallback.lower()


def test_a_receipt_that_was_cut_off_is_called_unreadable():
    assert "could not be read" in check("It's covered.", evidence("Covered?", decided()[:-9]), now=NOW).fallback


def test_the_missing_item_message_lists_each_state():
    fallback = check("It's filed.", evidence("Filed?", receipts.draft(photos="processing")), now=NOW).fallback

    assert "Still needed: repair estimate or invoice (upload failed)." in fallback
    assert "Still scanning: photos of the damage." in fallback


def test_the_built_in_contracts_are_sound():
    assert faults_of(Rulebook()) == []


@pytest.mark.parametrize(
    ("template", "fault"),
    [
        ("Policy {policy_number} is {state}.", "It must say {observed_at}."),
        ("{policy_number} {state} {observed_at} {state.__class__}", "There is no placeholder {state.__class__}."),
        ("{{ policy_number }} {state} {observed_at}", "brace"),
        (
            "Policy {policy_number} is {state} as of {observed_at}. Your loss is covered.",
            "would block “Your loss is covered.”",
        ),
    ],
)
def test_a_faulty_contract_is_told_why(template, fault):
    assert fault in " ".join(contract_faults("policy_status", Rulebook(contracts={"policy_status": template})))
