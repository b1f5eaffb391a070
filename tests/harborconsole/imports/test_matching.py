"""A file in an insurer's own words."""

import pytest
from django.core.management import CommandError, call_command

from harborconsole.records.models import Claim, Policy
from tests.support.api import ACCOUNT, signed_in
from tests.support.imports import press, preview, run

pytestmark = pytest.mark.usefixtures("desk")
THEIRS = f"Client Ref,Policy No,Product,State,Standing,Observed At\n{ACCOUNT},P-1,Wheels,TX,On risk,2026-09-24"


def stored():
    return Policy.objects.values_list("product", "current__state").get(number="P-1")


def test_usual_headings_and_words_are_read_and_the_rest_is_listed(api):
    header = "Account,Policy,Product,Status,Effective Date,Observed At,Agent,,Region"
    report = run(f"{header}\n{ACCOUNT},P-1,Motor,Canceled,2026-01-01,2026-09-24,Al,x,North")

    assert (stored(), str(Policy.objects.get(number="P-1").effective_from)) == (("auto", "cancelled"), "2026-01-01")
    assert report.notes == [
        "Column H is ignored, since it has no heading.",
        "These columns are ignored: “Agent”, “Region”.",
        "In the column product, “motor” is read as auto.",
        "In the column state, “canceled” is read as cancelled.",
    ]
    assert api.draft(policy_number="P-1", loss_type="collision")["status"] == "drafted"


def test_a_claim_number_with_a_slash_works_everywhere(api, owner):
    run("Claim No,Policy,Loss,Status,Observed At\n2026/00123,HC-HO-440120,hail,Filed,2026-09-24", "claims")
    api.ok("/claims/2026/00123/decisions", {"outcome": "covered", "applies_to": "this claim only"})
    api.ok("/claims/2026%2F00123/observations", {"stage": "filed", "observed_at": "2026-09-25T00:00:00Z"})
    client = signed_in(owner)

    assert Claim.objects.get(number="2026/00123").observations.count() == 3
    assert api.tool("get_claim_status", claim_number="2026/00123")["status"] == "answered"
    assert api.turn("Claim 2026/00123 is covered.")["action"] == "allow"
    assert 'href="/claims/2026/00123/"' in client.get("/claims/").text
    assert "2026/00123: hail" in client.get("/claims/2026/00123/").text


@pytest.mark.parametrize("number", ["A/../B", "A//B", "A/"])
def test_a_number_that_cannot_stand_in_an_address_is_refused(number):
    assert run(f"account,name\n{number},Al", "accounts").problems[0].startswith("Row 2, account")


def test_the_owner_matches_columns_and_words_in_the_preview(owner):
    client = signed_in(owner)
    url = preview(client, "policies", {"theirs.csv": THEIRS})

    def match(choices):
        form = client.get(url).context["match"]
        shown = {field.name: choices.pop(field.label, field.initial) for field in form}
        assert not choices
        return press(client, url, match="", **shown).text

    assert "No header row has the column account" in client.get(url).text
    assert "“TX” is not one of" in match({"The column “Client Ref”": "account"})
    assert "“On risk” is not one of" in match({"The column “Standing”": "state"})
    assert "ignored: “State”" in match({"The state “on risk”": "active", "The product “wheels”": "auto"})
    press(client, url, apply="")
    assert stored() == ("auto", "active")


def test_the_command_matches_them_too(tmp_path):
    (file := tmp_path / "theirs.csv").write_text(THEIRS)
    with pytest.raises(CommandError, match="add --column"):
        call_command("import_records", "policies", file)
    with pytest.raises(CommandError, match="There is no column client"):
        call_command("import_records", "policies", file, "--column=Client Ref=client")
    matches = "--column=Client Ref=account", "--column=Standing=state", "--word=On risk=active"
    call_command("import_records", "policies", file, *matches, "--apply")

    assert stored() == ("wheels", "active")


def test_every_fault_of_a_row_is_named():
    problems = run("account,policy,product,state,start date,observed_at\nA-9,P 1,,asleep,soon,2999-01-01").problems

    assert sorted(problem.partition(":")[0].removeprefix("Row 2, ") for problem in problems) == sorted(
        ["account", "policy_number", "product", "state", "effective_from", "observed_at"]
    )


def test_a_list_that_is_cut_short_says_so(owner):
    client = signed_in(owner)
    url = preview(client, "accounts", {"a.csv": "account,name\n" + "A-1,\n" * 1003})

    assert "The list stops here, and there are 3 more." in client.get(url).text
