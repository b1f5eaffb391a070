from datetime import timedelta

import pytest
from django.utils import timezone

from harborconsole.billing.models import Resolution
from harborconsole.records.models import Policy
from harborconsole.reviews.models import Item
from tests.support.api import OTHER_ACCOUNT, signed_in
from tests.support.forms import press

NUMBER = "HC-HO-559034"
WHY = {"reason": "Billing says so", "reference": "INC-1"}


def status(api):
    return api.tool("get_policy_status", account=OTHER_ACCOUNT, policy_number=NUMBER)


@pytest.fixture
def ruled(api, owner):
    """The conflict's page, after the owner let "cancelled" stand. The policy's record is older, and says active."""
    api.observe("policy", 8, "active"), api.observe("policy", 8, "cancelled")
    return press(signed_in(owner).get(f"/items/{Item.objects.get().pk}/"), "Resolve", standing="cancelled", **WHY)


def test_the_state_that_was_ruled_to_stand_is_given_until_the_record_is_newer(api, ruled):
    assert status(api)["state"] == "cancelled"
    assert api.turn(f"Your policy {NUMBER} is active.")["action"] == "retry"
    assert ">Active<" not in ruled.client.get(f"/accounts/{OTHER_ACCOUNT}/").text

    api.ok(f"/policies/{NUMBER}/observations", {"state": "active", "observed_at": timezone.now()})
    assert status(api)["state"] == "active"


@pytest.mark.parametrize(("later_by", "state"), [(-1, "active"), (0, "lapsed"), (1, "lapsed")])
def test_the_newer_source_decides_and_a_tie_is_never_active(api, later_by, state):
    recorded_at = Policy.objects.get(number=NUMBER).current.observed_at
    api.observe("policy", 1, "lapsed", observed_at=recorded_at + timedelta(seconds=later_by))

    assert status(api)["state"] == state


def test_a_newest_observation_that_is_too_old_is_refused_as_the_last_known(api):
    old = timezone.now() - timedelta(days=5)
    record = {"account": OTHER_ACCOUNT, "policy_number": "OLD-1", "product": "auto", "state": "active"}
    api.ok("/policies", record | {"observed_at": old})
    api.observe("policy", 1, "lapsed", policy_number="OLD-1", observed_at=old + timedelta(days=1))
    receipt = api.tool("get_policy_status", account=OTHER_ACCOUNT, policy_number="OLD-1")

    assert (receipt["reason"], receipt["last_known"]["state"]) == ("stale_policy_status", "lapsed")


def test_a_wrong_choice_is_changed_once_confirmed_and_both_are_kept(api, ruled, operator):
    change = {"standing": "active", **WHY}
    assert press(ruled, "Replace the resolution", **change).status_code == 422
    assert signed_in(operator).post(f"/items/{Item.objects.get().pk}/resettle/").status_code == 403
    page = press(ruled, "Replace the resolution", **change, sure="on")

    assert "Changed the resolution: “active” stands. Before, it was: “cancelled” stands" in page.text
    assert status(api)["state"] == "active"
    assert press(ruled, "Replace the resolution", **change | {"standing": "withdrawn"}, sure="on").status_code == 409
    assert list(Resolution.objects.order_by("pk").values_list("standing", flat=True)) == ["cancelled", "active"]
