"""Nothing that a designer has proposed is lost unasked."""

import re

import pytest
from django.utils import timezone

from harborconsole.core.errors import ConflictError
from harborconsole.studio import versions
from harborconsole.studio.models import Version
from tests.harborconsole.studio.test_releases import NOT_FOUND, propose, replay
from tests.support.api import signed_in

WORDING, CONTRACT = "/studio/wording/", "/studio/contracts/not_found/"
MINE = "I can't find {number}."


def release(by, **changes):
    version = propose(by, **changes)
    replay(version, by)
    versions.approve(version=version, by=by, now=timezone.now())


def based_on(response):
    return re.search(r'name="based_on"\s+value="(\d+)"', response.text)[1]


def test_two_designers_who_save_in_turn_keep_both_their_changes(designer, owner):
    propose(designer, never_say=["cheers", "no worries"])
    signed_in(designer).post(WORDING, {"never_say": "no worries\nhappy days", "note": "Hers", "based_on": 2})
    signed_in(owner).post(WORDING, {"never_say": "cheers\nno worries\ntrust me", "note": "His", "based_on": 2})

    assert versions.working_version().never_say == ["no worries", "happy days", "trust me"]


def test_a_form_that_comes_back_with_an_error_still_knows_what_it_was_based_on(designer, owner):
    propose(designer, never_say=["cheers"])
    client = signed_in(owner)
    without_a_note = client.post(WORDING, {"never_say": "trust me", "based_on": 1})
    client.post(WORDING, {"never_say": "trust me", "note": "His", "based_on": based_on(without_a_note)})

    assert versions.working_version().never_say == ["cheers", "trust me"]


def test_another_contract_that_was_saved_meanwhile_is_kept(designer, owner):
    propose(designer, contracts={"terms": "I don't know."})
    signed_in(owner).post(CONTRACT, {"contracts": MINE, "propose": "", "note": "His", "based_on": 1})

    assert versions.working_version().contracts == {"terms": "I don't know.", "not_found": MINE}


@pytest.mark.parametrize(
    ("url", "theirs", "form", "mine"),
    [
        (CONTRACT, {"contracts": {"not_found": NOT_FOUND}}, {"contracts": MINE}, {"not_found": MINE}),
        (
            "/studio/tools/profile/",
            {"profile": 'currency = "EUR"'},
            {"profile": 'currency = "GBP"'},
            'currency = "GBP"',
        ),
    ],
)
def test_a_change_to_the_same_text_is_shown_and_is_replaced_only_when_asked(designer, owner, url, theirs, form, mine):
    propose(designer, **theirs)
    client, (part,), form = signed_in(owner), theirs, form | {"propose": "", "note": "His"}
    refused = client.post(url, form | {"based_on": 1})
    form |= {"based_on": based_on(refused)}
    client.post(url, form)

    assert "dana saved version 2 while you were editing" in refused.text
    assert "<ins>" in refused.text
    assert versions.working_version().number == 2
    client.post(url, form | {"replacing": 2})
    assert getattr(versions.working_version(), part) == mine


def test_a_rollback_keeps_the_open_proposals_own_changes_and_no_others(designer, owner):
    release(owner, never_say=["cheers"], contracts={"not_found": NOT_FOUND})
    propose(designer, never_say=["cheers", "trust me"])
    page = signed_in(owner).post("/studio/versions/1/restore/", follow=True).text
    live, carried = versions.live_version(), versions.working_version()

    assert (live.never_say, live.contracts) == ([], {})
    assert (carried.never_say, carried.contracts, carried.author) == (["trust me"], {}, "dana")
    assert (carried.base, carried.replays.count()) == (live, 1)
    assert "still open, as version 5" in page


def test_rolling_back_twice_changes_nothing_more(owner):
    release(owner, never_say=["cheers"])
    pages = [signed_in(owner).post("/studio/versions/1/restore/", follow=True).text for _ in range(2)]

    assert "already the same as version 1" in pages[1]
    assert Version.objects.count() == 3


def test_carried_changes_that_do_not_suit_the_restored_contracts_cannot_be_released(designer, owner):
    release(owner, contracts={"not_found": NOT_FOUND})
    propose(designer, never_say=["check the number"])
    versions.roll_back(to=Version.objects.get(number=1), by=owner, now=timezone.now())
    replay(versions.working_version(), owner)

    with pytest.raises(ConflictError, match="never allows “check the number”"):
        versions.approve(version=versions.working_version(), by=owner, now=timezone.now())


def test_withdraw_asks_first_and_shows_what_would_be_dropped(designer):
    version, client, url = propose(designer, never_say=["cheers"]), signed_in(designer), "/studio/versions/2/withdraw/"

    assert f'href="{url}"' in client.get("/studio/versions/2/").text
    assert "<ins>cheers" in client.get(url).text
    assert versions.working_version() == version
    client.post(url)
    assert versions.working_version().number == 1
    assert "no longer the open proposal" in client.get(url, follow=True).text


def test_the_owner_is_told_that_a_proposal_waits(designer, owner, operator):
    def told():
        return ["waits for your approval" in signed_in(person).get("/").text for person in (owner, operator)]

    assert told() == [False, False]
    propose(designer, never_say=["cheers"])
    assert told() == [True, False]
