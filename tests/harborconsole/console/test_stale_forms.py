import pytest

from harborconsole.desk.models import DeskSettings
from harborconsole.records.models import Claim
from harborconsole.reviews.models import Item, QueueSettings, Team
from tests.support.api import signed_in
from tests.support.forms import press

STALE = "CLM-24-0952"


@pytest.mark.parametrize("first_on", ["item", "claim"])
@pytest.mark.parametrize("second_on", ["item", "claim"])
def test_an_old_observation_form_does_not_put_the_old_stage_back(api, operator, colleague, first_on, second_on):
    api.tool("get_claim_status", claim_number=STALE)
    pages = {"item": f"/items/{Item.objects.get().pk}/", "claim": f"/claims/{STALE}/"}
    first, second = signed_in(colleague).get(pages[first_on]), signed_in(operator).get(pages[second_on])
    press(first, "Record observation", state="inspection booked", source="Phoned")
    refused = press(second, "Record observation", source="My long search")

    assert (refused.status_code, Claim.objects.get(number=STALE).current.state) == (409, "inspection_booked")
    assert "changed while you had it open" in refused.text
    assert 'value="My long search"' in refused.text


def test_old_desk_settings_are_refused_and_come_back_with_both_peoples_changes(owner):
    first, second = (signed_in(owner).get("/settings/") for _ in range(2))
    press(first, "Save", claim_hours=72, **{"requests-due_hours": 8})
    refused = press(second, "Save", policy_hours=5)

    assert (refused.status_code, DeskSettings.current().policy_hours) == (409, 24)
    assert "claim status, in hours is now “72”" in refused.text
    press(refused, "Save")
    desk = DeskSettings.current()
    assert (desk.claim_hours, desk.policy_hours, QueueSettings.objects.get(queue="requests").due_hours) == (72, 5, 8)


def test_a_mistake_in_an_old_form_does_not_make_it_new(owner):
    first, second = (signed_in(owner).get("/settings/") for _ in range(2))
    mistaken = press(second, "Save", policy_hours=0)
    press(first, "Save", claim_hours=72)

    assert (mistaken.status_code, press(mistaken, "Save", policy_hours=5).status_code) == (422, 409)


def test_an_old_form_does_not_let_a_person_back_in_or_restore_an_address(owner, operator):
    team = Team.objects.get(slug="billing")
    person, old_team = (
        signed_in(owner).get(url) for url in (f"/settings/people/{operator.pk}/", f"/settings/teams/{team.pk}/")
    )
    press(person, "Save person", is_active=[])
    press(old_team, "Save team", email="new@example.com", events=["review.opened"])
    press(press(person, "Save person", first_name="Olga"), "Save person")
    press(press(old_team, "Save team", name="Accounts"), "Save team")
    operator.refresh_from_db(), team.refresh_from_db()

    assert (operator.first_name, operator.is_active) == ("Olga", False)
    assert (team.name, team.email, team.events) == ("Accounts", "new@example.com", ["review.opened"])
