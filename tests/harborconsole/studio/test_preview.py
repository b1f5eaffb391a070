from datetime import timedelta

import pytest
from django.core import signing
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from harborconsole.desk.models import DeskSettings
from harborconsole.studio import versions
from harborconsole.studio.models import Case
from tests.harborconsole.studio.test_releases import propose, save_case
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


def test_a_link_keeps_its_receipts_and_offers_todays(api, preview, operator):
    link = preview("Your claim is waiting for evidence.", record="CLM-24-0871")["share"]
    api.ok("/claims/CLM-24-0871/observations", {"stage": "closed", "observed_at": timezone.now()})
    client = signed_in(operator)
    opened = client.get(link)
    form = {"record": "CLM-24-0871", "reply": "It is awaiting evidence.", "kept": opened.context["kept"]}

    assert opened.context["verdict"].allowed
    assert "Check it as of today" in opened.text
    assert client.post("/studio/preview/", form).context["verdict"].allowed
    assert not client.post("/studio/preview/", form | {"today": ""}).context["verdict"].allowed


def test_a_link_keeps_its_clock_and_its_freshness_windows(preview, operator, monkeypatch):
    link = preview("Your policy is active.", record="HC-HO-440120", hours=5)["share"]
    DeskSettings.objects.update(policy_hours=2)
    monkeypatch.setattr(timezone, "now", lambda later=timezone.now() + timedelta(days=3): later)  # noqa: B008

    assert signed_in(operator).get(link).context["verdict"].allowed


def test_a_link_keeps_its_version_when_the_proposal_is_withdrawn(preview, designer):
    version = propose(designer, never_say=["cheers"])
    link = preview("Cheers!", proposed="on")["share"]
    versions.withdraw(version=version, by=designer, now=timezone.now())

    assert not signed_in(designer).get(link).context["verdict"].allowed


def test_a_link_outlives_its_case(preview, designer):
    save_case(designer, "Hello.", "allow")
    pk = Case.objects.get().pk
    link = preview("Hello.", case=pk)["share"]
    Case.objects.all().delete()

    assert signed_in(designer).get(link).context["verdict"].allowed
    assert preview("Hello.", case=pk)["form"].non_field_errors() == ["That case has been deleted."]


def test_a_draft_fits_in_a_link(api, preview, operator):
    seen = preview("It is filed.", record=api.draft()["draft_id"], **{"file-0": "received"})

    assert signed_in(operator).get(seen["share"]).context["verdict"] == seen["verdict"]


def test_a_link_that_keeps_nothing_still_opens_and_says_so(desk, operator):
    token = signing.dumps({"record": "HC-HO-440120", "reply": "Your policy is active."}, salt="preview", compress=True)
    opened = signed_in(operator).get(f"/studio/preview/?s={token}")

    assert opened.context["verdict"].allowed
    assert "It is judged as of today" in opened.text


@pytest.mark.parametrize("pressed", [{"pick": "HC-HO-440120", "enter": ""}, {"switch_to": "HC-HO-440120"}])
def test_picking_a_record_keeps_the_reply_and_saves_no_case(preview, pressed):
    seen = preview("Your policy is active.", record="CLM-24-0952", **{"case-name": "Soon"}, **pressed)

    assert (seen["reply"], seen["verdict"].allowed) == ("Your policy is active.", True)
    assert (seen["saving"]["name"].value(), Case.objects.count()) == ("Soon", 0)


@pytest.mark.parametrize("button", ["enter", "save"])
def test_a_case_is_saved_once_when_the_check_that_follows_typing_carries_the_button_too(designer, button):
    client, form = signed_in(designer), {"reply": "Hello.", "case-name": "Greeting", button: ""}
    client.post("/studio/preview/", form, headers={"HX-Request": "true"})

    assert client.post("/studio/preview/", form).url == "/studio/cases/"
