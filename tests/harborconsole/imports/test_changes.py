"""What a file does to the records that are there already."""

from datetime import timedelta

import pytest
from django.utils import timezone

from harborconsole.records.models import Claim, Observation, Policy
from tests.support.api import ACCOUNT, signed_in
from tests.support.imports import run

pytestmark = pytest.mark.usefixtures("desk")
CLAIMS = "claim_number,policy_number,loss,stage,observed_at"


def policy(state, at, **options):
    return run(f"account,policy_number,product,state,observed_at\n{ACCOUNT},P-1,auto,{state},{at}", **options)


def state():
    return Policy.objects.get(number="P-1").current.state


def claims(*rows, more=""):
    return run("\n".join([CLAIMS + more, *(f"C-1,HC-HO-440120,{row}" for row in rows)]), "claims")


def current():
    return Claim.objects.get(number="C-1").current


@pytest.mark.parametrize(
    ("second", "difference"), [("theft,filed,2026-09-25", "loss"), ("hail,closed,2026-09-24", "stage")]
)
def test_two_rows_that_disagree_on_one_number_are_both_named(second, difference):
    (problem,) = claims("hail,filed,2026-09-24", second).problems

    assert problem.startswith(f"Row 3, claim_number: Row 2 has C-1 too, with another {difference}.")
    assert not Claim.objects.filter(number="C-1").exists()


def test_rows_that_repeat_a_record_or_give_its_history_are_named_and_imported():
    report = claims("hail,closed,2026-09-25", "hail,filed,2026-09-24", "hail,filed,2026-09-24")

    assert report.notes == [
        "Row 3: Row 2 has C-1 too, at another time. Both are kept, and the later one stands.",
        "Row 4: Row 3 has C-1 too, and says the same. It is imported once.",
    ]
    assert (report.added, current().state, current().claim.observations.count()) == (1, "closed", 2)


@pytest.mark.parametrize(("kind", "url"), [("claims", "/claims/"), ("accounts", "/accounts/")])
def test_the_consoles_own_export_changes_nothing(api, owner, kind, url):
    now, claim = timezone.now(), {"policy_number": "HC-HO-440120", "stage": "filed"}
    api.ok("/accounts", {"account": "A-1", "name": "=Al  Smith"})
    api.ok("/claims", claim | {"claim_number": "C-1", "loss": "no time", "observed_at": None})
    awkward = {"loss": "-5 degrees,\n“burst” pipe", "next_review_step": "+44 20\tcalls", "stage_recorded_at": now}
    api.ok("/claims", claim | awkward | {"claim_number": "C-2", "observed_at": now})
    before = list(Claim.objects.values()), list(Observation.objects.values())
    report = run(signed_in(owner).get(f"{url}?format=csv").getvalue(), kind)

    assert (report.problems, report.added, report.replaced) == ([], 0, [])
    assert report.total > 10
    assert (list(Claim.objects.values()), list(Observation.objects.values())) == before


def test_a_missing_column_leaves_a_value_alone_and_a_blank_cell_erases_it():
    more, first = ",next_review_step,stage_recorded_at", "hail,filed,2026-09-24,Send photos.,2026-09-20"
    claims(first, more=more)
    claims("hail,filed,2026-09-25")
    assert (current().next_step, current().state_since.day, current().observed_at.day) == ("Send photos.", 20, 25)

    moved_on = claims("hail,closed,2026-09-26")
    assert (current().next_step, current().state_since) == ("Send photos.", None)
    assert "keeps its next step, “Send photos.”" in moved_on.notes[0]

    assert claims("hail,closed,2026-09-26,,", more=more).replaced == [
        "C-1, next_review_step: “Send photos.” is erased."
    ]
    assert current().next_step == ""


def test_the_first_file_restores_what_a_second_erased():
    for step in ("Send photos.", "", "Send photos."):
        assert claims(f"hail,filed,2026-09-24,{step}", more=",next step").added == 1
        assert current().next_step == step


def test_a_new_claim_needs_its_time():
    assert claims("hail,filed,").problems == ["Row 2, observed_at: The cell is empty."]


def test_the_last_word_for_one_time_stands_and_the_preview_says_so():
    policy("active", "2026-09-24 10:15"), policy("lapsed", "2026-09-24 10:15")
    preview = policy("active", "2026-09-24 10:15", apply=False)
    assert (preview.added, preview.replaced, state()) == (
        1,
        ["P-1, state: “lapsed” is replaced by “active”."],
        "lapsed",
    )

    assert [policy("active", "2026-09-24 10:15").added for _ in range(2)] == [1, 0]
    assert state() == "active"


def test_an_older_row_is_no_change_and_the_preview_says_how_to_make_it_one(api):
    policy("active", "2026-09-24 10:15:30.5")
    report = policy("lapsed", "2026-09-24")

    assert (report.added, report.replaced, state()) == (0, [], "active")
    assert report.notes[0].startswith("Row 2: P-1 stays active, as observed at 2026-09-24 10:15:30. The row is older")
    assert (policy("lapsed", "2026-09-24 10:15:30").added, state()) == (1, "lapsed")


def test_the_api_can_restore_a_state_too(api):
    at = timezone.now() - timedelta(minutes=1)
    sent = [
        api.ok("/policies/HC-HO-440120/observations", {"state": state, "observed_at": at})["changed"]
        for state in ("active", "lapsed", "active", "active")
    ]

    assert (sent, Policy.objects.get(number="HC-HO-440120").current.state) == ([True, True, True, False], "active")


def test_a_preview_names_the_decision_that_a_row_takes_the_place_of():
    report = run("claim,reference,outcome,applies_to\nCLM-24-0913,D-1,declined,all of it", "decisions", apply=False)

    assert "CLM-24-0913, decision: “HC-DEC-50412” is replaced by “D-1”." in report.replaced
