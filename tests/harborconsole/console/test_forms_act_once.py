import re

from harborconsole.records.models import Claim
from harborconsole.staff.models import ApiKey
from tests.support.api import at_once, signed_in
from tests.support.forms import address, press

NUMBER = "CLM-24-0871"
FLOOR = {"result": "covered", "outcome": "covered", "applies_to": "the floor"}


def test_a_form_that_is_sent_several_times_at_once_acts_once(transactional_db, api, owner):
    item = api.blocked_item()
    page = signed_in(owner).get(f"/items/{item.pk}/")
    answers = at_once(4, lambda _: press(page, "Add note", note="Only once", follow=False))

    assert {answer["Location"] for answer in answers} == {f"/items/{item.pk}/"}
    assert [event["note"] for event in api.get(f"/reviews/{item.pk}")["history"]].count("Only once") == 1


def test_a_decision_that_is_sent_twice_is_recorded_once_and_a_changed_form_is_new(desk, owner):
    page = signed_in(owner).get(f"/claims/{NUMBER}/")
    press(page, "Record decision", **FLOOR)

    assert "had already been sent" in press(page, "Record decision", **FLOOR).text
    assert Claim.objects.get(number=NUMBER).decisions.count() == 1
    press(page, "Record decision", **FLOOR | {"applies_to": "the hotel"})
    assert Claim.objects.get(number=NUMBER).decisions.count() == 2


def test_a_reload_issues_no_second_key_and_shows_no_secret(owner):
    page = signed_in(owner).get("/settings/keys/")
    first, again = (press(page, "Issue key", name="Feed", scopes="billing") for _ in range(2))

    assert [len(re.findall(r"hc_[\w-]{40,}", one.text)) for one in (first, again)] == [1, 0]
    assert (ApiKey.objects.count(), address(again)) == (1, "/settings/keys/")


def test_a_form_that_was_refused_can_be_sent_again(item, operator):
    page = signed_in(operator).get(f"/items/{item.pk}/")

    assert [press(page, "Resolve").status_code for _ in range(2)] == [422, 422]
