import pytest
from django.utils import timezone

from harborconsole.intake.models import Submission
from harborconsole.records.models import Claim, Observation, Policy
from harborconsole.reviews.models import Item
from tests.support.api import ACCOUNT, OTHER_ACCOUNT, signed_in
from tests.support.imports import run

HOME, RENTERS, HAIL = "HC-HO-440120", "HC-RN-330071", "CLM-24-0952"
REMOVE = {"remove": "", "remove-reason": "Never sold", "remove-sure": "on"}


@pytest.fixture
def correct(desk, owner):
    return lambda number, fields: signed_in(owner).post(f"/corrections/policies/{number}/", fields, follow=True)


def move_to(account):
    return {"move": "", "to_account": account, "reason": "Wrong customer"}


def imported(account, number):
    return run(f"account,policy,product,state,observed_at\n{account},{number},renters,active,2026-01-05")


def test_a_policy_moves_with_its_claims_and_items_and_both_customers_show_it(api, owner, correct):
    api.tool("get_claim_status", claim_number=HAIL)
    assert "the claims owner can move it" in imported(OTHER_ACCOUNT, HOME).problems[0]
    correct(HOME, move_to(OTHER_ACCOUNT.lower()))

    assert api.tool("get_policy_status", policy_number=HOME)["reason"] == "wrong_policy_subject"
    assert api.tool("get_claim_status", claim_number=HAIL)["reason"] == "wrong_policy_subject"
    assert api.tool("get_policy_status", "c2", OTHER_ACCOUNT, policy_number=HOME)["status"] == "answered"
    assert (Claim.objects.get(number=HAIL).account.number, Item.objects.get().account) == (OTHER_ACCOUNT,) * 2
    assert imported(OTHER_ACCOUNT, HOME).problems == []
    for url in (f"/accounts/{ACCOUNT}/", f"/accounts/{OTHER_ACCOUNT}/", f"/claims/{HAIL}/"):
        page = signed_in(owner).get(url).text
        assert (f"Moved policy {HOME} from Imogen" in page, "Wrong customer" in page) == (True, True)


def test_the_former_holder_cannot_file_a_draft_on_a_moved_policy(api, correct):
    draft = api.draft()
    api.confirm(api.submit(draft))
    correct(HOME, move_to(OTHER_ACCOUNT))

    assert (api.submit(draft)["reason"], Submission.objects.count()) == ("wrong_policy_subject", 0)


def test_a_removed_policy_is_given_to_nobody_and_its_number_is_free(api, owner, correct):
    imported(ACCOUNT, "P-1")
    api.tool("get_policy_status", policy_number="P-1")
    item, observations = Item.objects.get(), Observation.objects.count()
    page = correct("P-1", REMOVE).text

    assert ("Removed policy P-1 from Imogen" in page, "Correct P-1" in page) == (True, False)
    assert api.tool("get_policy_status", policy_number="P-1")["reason"] == "wrong_policy_subject"
    assert (Item.objects.get().state, Observation.objects.count()) == ("resolved", observations)
    assert signed_in(owner).get(f"/items/{item.pk}/").status_code == 200
    assert imported(ACCOUNT, "P-1").added == 1


@pytest.mark.parametrize(
    ("number", "fields", "cause"),
    [
        (HOME, move_to("A-9"), "A-9 is not on record"),
        (HOME, move_to(ACCOUNT), "on that account already"),
        (HOME, REMOVE, "Move them to another policy first"),
        (RENTERS, REMOVE | {"remove-sure": ""}, "This field is required"),
    ],
)
def test_a_correction_that_cannot_be_made_says_why(correct, number, fields, cause):
    response = correct(number, fields)

    assert (response.status_code, cause in response.text) == (422, True)
    assert Policy.objects.get(number=number).account.number == ACCOUNT


def test_a_policy_in_conflict_is_not_removed(api, correct):
    for state in ("active", "lapsed"):
        api.observe("policy", 1, state, account=ACCOUNT, policy_number=RENTERS, observed_at=timezone.now())

    assert f"Resolve item {Item.objects.get()} first" in correct(RENTERS, REMOVE).text


def test_a_claim_moves_to_another_policy_and_its_customer(desk, owner):
    fields = {"to_policy": "hc-ho-559034", "reason": "Wrong policy"}
    page = signed_in(owner).post(f"/corrections/claims/{HAIL}/", fields, follow=True).text
    claim = Claim.objects.get(number=HAIL)

    assert (claim.policy.number, claim.account.number) == ("HC-HO-559034", OTHER_ACCOUNT)
    assert f"Moved claim {HAIL} from policy {HOME}" in page
