import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from harborconsole.studio.models import Case
from tests.support import receipts
from tests.support.api import signed_in


@pytest.fixture
def preview(api, designer):
    client = signed_in(designer)
    return lambda reply, **state: client.post("/studio/preview/", {"reply": reply, **state}).context


def test_a_preview_writes_nothing_and_has_a_url_to_share(preview, operator):
    with CaptureQueriesContext(connection) as queries:
        seen = preview("Your claim is under review.", record="clm-24-0952")
    statements = {query["sql"].split()[0] for query in queries}
    shared = signed_in(operator).get(seen["share"]).context

    assert statements == {"SELECT"}
    assert seen["verdict"] == shared["verdict"]
    assert seen["verdict"].findings[0].rule == "stale"


def test_the_clock_can_be_moved(preview):
    assert [
        preview("Your policy is active.", record="HC-HO-440120", hours=hours)["verdict"].allowed for hours in (0, 30)
    ] == [True, False]


def test_the_billing_contract_can_be_switched(api, preview):
    api.observe("payment", 1, "settled")
    verdicts = [
        preview("Your payment has settled.", record="HC-HO-559034", contract=name)["verdict"]
        for name in ("separate_sources", "whole_report")
    ]

    assert [verdict.allowed for verdict in verdicts] == [True, False]


@pytest.mark.parametrize(
    ("state", "told"),
    [
        ("received", "Received: photos"),
        ("failed", "(upload failed)"),
        ("absent", "(not provided)"),
        ("processing", "Still scanning"),
    ],
)
def test_a_file_can_be_set_to_any_state(preview, state, told):
    verdict = preview("I've received your photos.", receipts=receipts.draft(quote="received"), **{"file-0": state})[
        "verdict"
    ]

    assert (verdict.allowed, told in verdict.fallback) == (state == "received", True)


def test_a_stored_turn_opens_with_its_own_reply_and_only_earlier_evidence(api, designer):
    turn = api.blocked_item(reply="Your policy is active.").turns.get()
    api.tool("get_policy_status", policy_number="HC-HO-440120")
    seen = signed_in(designer).get(f"/studio/preview/?turn={turn.pk}").context

    assert (seen["form"]["reply"].value(), seen["verdict"].allowed) == ("Your policy is active.", False)


def test_receipts_that_are_not_json_are_told_why(preview):
    assert "not valid JSON" in preview("Hi", receipts="{oops")["form"].non_field_errors()[0]


def test_a_case_expects_the_verdict_of_the_reply_as_it_was_last_typed(designer):
    form = {"reply": "Your shed is covered.", "case-name": "Shed", "case-expected": "", "save": ""}
    signed_in(designer).post("/studio/preview/", form)

    assert Case.objects.get().expected == ["coverage"]
