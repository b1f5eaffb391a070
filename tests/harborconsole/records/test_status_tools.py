from datetime import timedelta

import pytest
from django.utils import timezone

from harborconsole.audit.models import Event
from harborconsole.core.append_only import AppendOnlyError
from harborconsole.desk.models import DeskSettings
from harborconsole.records.models import Claim
from harborconsole.reviews.models import Item
from tests.support.api import ACCOUNT, OTHER_ACCOUNT, at_once, signed_in

HAIL = "CLM-24-0952"


def ask(api, number=HAIL, conversation="c1"):
    return api.tool("get_claim_status", conversation, claim_number=number)


def test_a_decision_comes_with_its_reference_and_scope(api):
    receipt = ask(api, "CLM-24-0913")

    assert (receipt["status"], receipt["decision_type"]) == ("answered", "coverage_decision")
    assert (
        receipt["coverage_decision"].items() >= {"reference": "HC-DEC-50412", "applies_to": "CLM-24-0913 only"}.items()
    )
    assert (
        ask(api, "CLM-24-0871").items()
        >= {"decision_type": "claim_progress", "stage": "awaiting_evidence", "coverage_decision": None}.items()
    )


@pytest.mark.parametrize("tool", ["get_claim_status", "request_case_team_callback"])
def test_a_foreign_number_and_an_unknown_one_give_the_same_receipt(api, tool):
    for number in ("CLM-24-0990", "CLM-99-9999"):
        assert api.tool(tool, claim_number=number) == {
            "status": "blocked",
            "reason": "wrong_policy_subject",
            "claim_number": number,
        }
    assert not Item.objects.exists()


def test_a_stale_record_keeps_its_last_known_stage_and_opens_one_item(transactional_db, api):
    receipts = at_once(6, lambda index: ask(api, conversation=f"c{index}"))

    assert {(receipt["reason"], receipt["last_known"]["stage"]) for receipt in receipts} == {
        ("stale_claim_status", "under_review")
    }
    assert api.queue("stale_observations")["count"] == 1


def test_only_a_fresh_observation_closes_the_item_and_every_one_is_kept(api):
    ask(api)
    before = Claim.objects.get(number=HAIL).observations.count()
    for days, unresolved in ((12, 1), (3, 1), (0, 0)):
        api.ok(
            f"/claims/{HAIL}/observations",
            {"stage": f"Day {days}", "observed_at": timezone.now() - timedelta(days=days)},
        )
        assert api.queue("stale_observations")["count"] == unresolved

    assert ask(api)["stage"] == "day_0"
    assert Claim.objects.get(number=HAIL).observations.count() == before + 3


def test_an_operator_cannot_announce_a_decision_as_a_stage(api, operator):
    ask(api)
    typed = {"version": 1, "state": "approved and covered", "source": "Phone"}

    assert signed_in(operator).post(f"/items/{Item.objects.get().pk}/observe/", typed).status_code == 422
    assert Item.objects.get().state == "open"


def test_an_operator_records_an_observation_with_its_source(api, operator):
    ask(api)
    signed_in(operator).post(
        f"/items/{Item.objects.get().pk}/observe/",
        {"version": 1, "state": "adjuster assigned", "source": "Phoned the adjuster"},
    )
    current = Claim.objects.get(number=HAIL).current

    assert (current.source, current.recorded_by, Item.objects.get().state) == (
        "Phoned the adjuster",
        "olga",
        "resolved",
    )
    assert ask(api)["stage"] == "adjuster_assigned"


def test_the_window_is_the_claims_owners_per_record_type(api):
    DeskSettings(pk=1, claim_hours=24 * 10).save()

    assert ask(api)["status"] == "answered"
    assert api.turn("Your claim is under review.")["action"] == "allow"


def test_a_record_with_no_type_is_refused_and_routed(api):
    assert ask(api, "CLM-24-0977") == {
        "status": "blocked",
        "reason": "status_as_coverage",
        "claim_number": "CLM-24-0977",
    }
    assert api.queue("requests")["count"] == 1


def test_asking_twice_for_one_handoff_gives_one_reference(api):
    def question(words, conversation="c1"):
        return api.tool("open_coverage_question", conversation, policy_number="HC-HO-440120", loss_description=words)[
            "reference"
        ]

    assert question("A tree fell") == question("a tree  fell.") != question("A flood")
    assert question("A tree fell", "c2") != question("A tree fell")
    assert api.queue("requests")["count"] == 3


def test_records_and_decisions_come_through_the_api(api):
    now, decision = (
        timezone.now(),
        {"reference": "DEC-1", "outcome": "not covered: wear", "applies_to": "this claim only"},
    )
    api.ok("/accounts", {"account": "a-1", "name": "Zoë"})
    api.ok(
        "/policies",
        {"account": "A-1", "policy_number": "P-1", "product": "Auto", "state": "Active", "observed_at": now},
    )
    claim = {"claim_number": "C-1", "policy_number": "P-1", "loss": "rust", "stage": "under review", "observed_at": now}

    assert [api.ok("/claims", claim)["changed"] for _ in range(2)] == [True, False]
    assert [api.ok("/claims/c-1/decisions", decision) for _ in range(2)] == [{"reference": "DEC-1"}] * 2
    assert api.post("/claims/C-1/decisions", decision | {"outcome": "covered"}).status_code == 409
    assert (
        api.tool("get_claim_status", account="A-1", claim_number="C-1")["coverage_decision"]["applies_to"] == "C-1 only"
    )


def test_a_policy_cannot_move_to_another_account_or_be_observed_in_the_future(api):
    policy = {
        "account": ACCOUNT,
        "policy_number": "HC-HO-440120",
        "product": "homeowners",
        "state": "active",
        "observed_at": timezone.now(),
    }

    assert api.post("/policies", policy | {"account": OTHER_ACCOUNT}).json()["detail"].startswith("account:")
    assert (
        api.post("/policies", policy | {"observed_at": timezone.now() + timedelta(hours=1)})
        .json()["detail"]
        .startswith("observed_at:")
    )


def test_the_history_cannot_be_changed(desk):
    event = Event.objects.earliest("pk")
    for change in (event.save, event.delete, Event.objects.all().delete, lambda: Event.objects.update(by="x")):
        with pytest.raises(AppendOnlyError):
            change()
