"""Typed decisions, and several on one claim."""

import re
from datetime import UTC

import pytest
from django.utils import timezone

from harborconsole.imports.records import import_records
from harborconsole.records.models import Account, Claim
from harborconsole.studio.sandbox import open_sandbox
from tests.support.api import ACCOUNT, signed_in

NUMBER = "CLM-24-0871"
MAIN = {"outcome": "see our letter", "applies_to": "the kitchen floor", "result": "covered", "deductible": 300}
HOTEL = {"outcome": "declined", "applies_to": "the hotel stay", "result": "not_covered", "additional": True}


def decide(api, body):
    return api.ok(f"/claims/{NUMBER}/decisions", body)["reference"]


def standing(api):
    receipt = api.tool("get_claim_status", claim_number=NUMBER)
    return [one["reference"] for one in receipt.get("coverage_decisions", [receipt["coverage_decision"]])]


def test_the_typed_fields_reach_the_guard(api):
    decide(api, MAIN)
    decision = api.tool("get_claim_status", claim_number=NUMBER)["coverage_decision"]

    assert (decision["outcome"], decision["result"], decision["deductible"]) == ("see our letter", "covered", "300")
    assert api.turn(f"{NUMBER} is covered, less a $300 deductible.")["action"] == "allow"
    assert api.turn(f"{NUMBER} is covered in full.")["action"] == "retry"


def test_an_additional_decision_stands_beside_the_main_one_and_any_other_replaces_it(api):
    main, hotel = decide(api, MAIN), decide(api, HOTEL)
    assert standing(api) == [main, hotel]
    assert api.turn(f"On {NUMBER}, the hotel stay is covered.")["action"] == "retry"

    later_main, later_hotel = decide(api, MAIN | {"deductible": 0}), decide(api, HOTEL | {"result": "covered"})
    assert standing(api) == [later_main, later_hotel]

    open_sandbox(account=Account.objects.get(number=ACCOUNT), now=timezone.now())
    assert list(map(str, Claim.objects.get(number=NUMBER, sandbox=True).standing_decisions())) == standing(api)


@pytest.mark.parametrize(
    ("field", "value"),
    [("result", "maybe"), ("deductible", "a bit"), ("limit", -5), ("limit", True), ("applies_to", MAIN["applies_to"])],
)
def test_a_bad_field_is_named(api, field, value):
    decide(api, MAIN)
    response = api.post(f"/claims/{NUMBER}/decisions", HOTEL | {field: value})

    assert response.status_code == 422
    assert field in str(response.json()["detail"])


def test_the_form_asks_for_the_result_outright(desk, owner):
    form = {"decide": "", "outcome": "covered", "applies_to": "this claim only", "excluded": "the pipe; the tap"}
    client = signed_in(owner)

    assert re.search(r'name="result" value="partly_covered"[^>]* required', client.get(f"/claims/{NUMBER}/").text)
    assert client.post(f"/claims/{NUMBER}/", form | {"result": "maybe"}).status_code == 422
    assert (
        "the pipe; the tap" in client.post(f"/claims/{NUMBER}/", form | {"result": "partly_covered"}, follow=True).text
    )
    assert Claim.objects.get(number=NUMBER).decision.result == "partly_covered"


def test_a_sheet_of_decisions_is_imported_once(api):
    sheet = (
        "Claim,Reference,Result,Outcome,Applies to,Deductible,Excluded,Additional\n"
        f"{NUMBER},D-90001,Partly covered,in part,the kitchen,$300,the pipe; the tap,no\n"
        f"{NUMBER},D-90002,Not covered,declined,the hotel stay,,,yes\n"
    )
    options = {"zone": UTC, "apply": True, "by": "tests", "now": timezone.now(), "progress": lambda *_: None}

    assert [import_records("decisions", sheet.encode(), **options).added for _ in range(2)] == [2, 0]
    assert standing(api) == ["D-90001", "D-90002"]
