import pytest
from django.utils import timezone

from harborconsole.audit.history import history_of
from harborconsole.records.models import Account, Claim, Decision
from harborconsole.reviews.models import Item
from harborconsole.studio.sandbox import open_sandbox
from tests.support.api import ACCOUNT, signed_in
from tests.support.forms import press

NUMBER, MAIN = "CLM-24-0913", "HC-DEC-50412"
COVERED = {"result": "covered", "outcome": "covered"}
DECLINED = {"result": "not_covered", "outcome": "declined"}


def standing(number=NUMBER):
    return [
        (one.applies_to, one.outcome) for one in Claim.objects.get(number=number, sandbox=False).standing_decisions()
    ]


@pytest.fixture
def question(api, owner):
    api.tool("open_coverage_question", policy_number="HC-AU-118832", loss_description="a rental car")
    return signed_in(owner).get(f"/items/{Item.objects.get().pk}/")


def test_an_answer_on_one_part_stands_beside_the_main_decision(question):
    before = standing()
    press(
        question,
        "Record decision",
        claim=Claim.objects.get(number=NUMBER).pk,
        applies_to="the rental car only",
        **DECLINED,
    )

    assert standing() == [*before, ("the rental car only", "declined")]


def test_a_reopened_question_keeps_its_claim_and_replacing_is_explicit_and_confirmed(question):
    reopened = press(press(question, "Record decision", **COVERED), "Reopen")
    claims, first = Claim.objects.count(), Decision.objects.latest("pk")

    assert f"{first} already applies to" in press(reopened, "Record decision", claim="", **DECLINED).text
    assert f"Confirm that {first}" in press(reopened, "Record decision", replaces=first.pk, **DECLINED).text
    press(reopened, "Record decision", replaces=first.pk, sure="on", **DECLINED)
    assert (Claim.objects.count(), standing(first.claim.number)) == (claims, [(first.applies_to, "declined")])
    assert f"Replaced decision {first} with {first.replaced_by}" in [one.summary for one in history_of([first.claim])]


def test_a_decision_beside_the_main_one_is_replaced_once_even_by_another_scope(desk, owner):
    before = standing()
    page = press(signed_in(owner).get(f"/claims/{NUMBER}/"), "Record decision", applies_to="the hotel", **DECLINED)
    replacing = {"replaces": Decision.objects.latest("pk").pk, "sure": "on"}

    assert press(page, "Record decision", applies_to="Hotel only", **COVERED).status_code == 422
    assert press(page, "Record decision", **replacing, **COVERED).status_code == 422
    assert "no longer stand" in press(page, "Record decision", applies_to="the taxi", **replacing, **DECLINED).text
    assert "was replaced while" in press(page, "Record decision", applies_to="the bus", **replacing, **COVERED).text
    assert standing() == [*before, ("the taxi", "declined")]

    open_sandbox(account=Account.objects.get(number=ACCOUNT), now=timezone.now())
    assert len(Claim.objects.get(number=NUMBER, sandbox=True).standing_decisions()) == 2


def test_a_decision_that_another_system_replaces_is_in_the_history_too(api):
    later = api.ok(f"/claims/{NUMBER}/decisions", {"outcome": "declined", "applies_to": "this claim"})["reference"]

    assert history_of([Claim.objects.get(number=NUMBER)]).last().summary == f"Replaced decision {MAIN} with {later}"
