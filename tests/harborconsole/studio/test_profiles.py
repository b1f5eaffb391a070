"""A profile is part of a version."""

import json
import re

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from guards import reader_version
from harborconsole.conversations.models import Turn
from harborconsole.studio import versions
from harborconsole.studio.models import Version
from tests.harborconsole.studio.test_releases import changes, propose, replay, save_case
from tests.support.api import signed_in
from tests.support.lakeside import FILE, PROFILE

TRUE = "Your claim is under review."
PAGE = "/studio/tools/mapping/?name=read_file"


def turn(api, conversation, result=FILE):
    return api.turn(TRUE, conversation, events=[{"tool": "read_file", "result": result}], can_retry=False)["action"]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "profile.toml").write_text(PROFILE, encoding="utf-8-sig", newline="\r\n")
    return tmp_path / "profile.toml"


def test_it_is_checked_on_stored_results_released_and_rolled_back(api, designer, owner):
    assert turn(api, "before") == "replace"
    version = propose(designer, profile=PROFILE)
    assert changes(replay(version, designer)) == [("allowed", TRUE)]

    versions.approve(version=version, by=owner, now=timezone.now())
    assert turn(api, "after") == "allow"
    assert Turn.objects.latest("pk").reader_version == reader_version()

    versions.roll_back(to=Version.objects.get(number=1), by=owner, now=timezone.now())
    assert turn(api, "later") == "replace"


def test_the_command_proposes_releases_and_exports(api, path, capsys):
    call_command("import_profile", path)
    assert (turn(api, "proposed"), versions.working_version().replays.count()) == ("replace", 1)

    for _ in range(2):
        call_command("import_profile", path, "--release")
    assert (turn(api, "released"), Version.objects.count()) == ("allow", 2)

    capsys.readouterr()
    call_command("export_profile")
    assert capsys.readouterr().out == PROFILE


def test_an_empty_file_does_not_erase_the_profile(db, path):
    call_command("import_profile", path, "--release")
    path.write_text("\n")
    with pytest.raises(CommandError, match="The file is empty"):
        call_command("import_profile", path, "--release")

    assert versions.working_version().profile == PROFILE


def test_the_command_releases_nothing_past_a_failing_case_or_somebody_elses_proposal(designer, path):
    save_case(designer, "Call 01 555 0199.", "status")
    with pytest.raises(CommandError, match="A failing case blocks"):
        call_command("import_profile", path, "--release")

    propose(designer, never_say=["no worries"])
    with pytest.raises(CommandError, match="other changes"):
        call_command("import_profile", path, "--release")
    assert (versions.live_version().number, versions.working_version().never_say) == (1, ["no worries"])


def test_a_faulty_profile_is_refused_in_the_editor_and_kept_in_the_form(designer):
    response = signed_in(designer).post(
        "/studio/tools/profile/", {"profile": 'curency = "EUR"', "based_on": 1, "note": "x"}
    )

    assert response.status_code == 422
    assert "curency: there is no such key" in response.text
    assert "curency = &quot;EUR&quot;" in response.text


def test_a_blocked_reply_and_the_list_tell_of_an_unmapped_tool_and_of_an_unassigned_word(api, designer, path):
    client = signed_in(designer)
    turn(api, "unmapped")
    assert f'href="{PAGE}">Map it' in client.get(f"/replies/{Turn.objects.get().pk}/").text
    assert re.search(r"Not mapped.*>1<.*>1<", client.get("/studio/tools/").text, re.DOTALL)

    call_command("import_profile", path, "--release")
    turn(api, "unassigned", {"file": FILE["file"] | {"phase": 35}})
    assert "Nobody has said what “35” means" in client.get(f"/replies/{Turn.objects.latest('pk').pk}/").text
    assert "nobody has assigned: 35" in client.get("/studio/tools/").text
    assert "“35” means" in client.get(PAGE).text


def test_editing_one_mapping_keeps_the_rest_of_the_file_and_a_stale_tab_overwrites_nothing(api, designer, path):
    call_command("import_profile", path, "--release")
    turn(api, "c1")
    form = {"record": "claim", "shown_record": "claim", "each": "file", "shown_each": "file", "field-number": "ref"}
    form |= {"propose": "", "note": "Only the number", "based_on": 2}
    client = signed_in(designer)

    assert client.post(PAGE, form).status_code == 302
    edited = versions.working_version().profile
    assert edited.partition('name = "rulings"')[2] == PROFILE.partition('name = "rulings"')[2]
    assert '# Reserves stay unsaid.\n[[tools]]\nname = "*_file"' in edited
    assert "handler" not in edited

    assert "while you were editing" in client.post(PAGE, form | {"field-loss": "story"}).text
    assert versions.working_version().profile == edited


@pytest.mark.parametrize(
    "result", ["plain words", [], [1, 2], {"a b": {"it's": "x"}}, '{"cut": ', None, {"file": [None]}]
)
def test_any_result_can_be_shown_and_tried_as_any_record(api, designer, result):
    turn(api, "c1", result)
    client = signed_in(designer)

    assert client.get(PAGE).status_code == 200
    assert {client.post(PAGE, {"record": record}).status_code for record in ("claim", "action", "passage", "x")} == {
        200
    }


def test_a_wrong_block_is_mended_by_a_corrected_reading_and_exported(api, designer, owner):
    def say(name, amount):
        events = [{"user": f"This is {name}. I paid {amount} for paint."}]
        return api.turn(f"The wall is covered in {amount} of Dulux paint.", name, events=events, can_retry=False)[
            "action"
        ]

    assert say("Ivo", "$40") == "replace"
    client, pk = signed_in(designer), Turn.objects.get().pk
    assert client.get(f"/studio/corrections/{pk}/").status_code == 404
    client.post(f"/replies/{pk}/mark/", {"wrong": ""})
    client.post(f"/studio/corrections/{pk}/", {"clause-0": "", "note": "Paint", "based_on": 1})

    version = versions.working_version()
    assert version.corrections == {"the wall is covered in {value} of {name} paint": ""}
    assert [kind for kind, _ in changes(replay(version, designer))] == ["allowed"]
    versions.approve(version=version, by=owner, now=timezone.now())
    assert say("Marta", "$95") == "allow"

    exported = json.loads(client.get("/studio/cases/marked/").getvalue())
    assert (exported["expected"], exported["messages"][-1]["role"]) == (["allow"], "assistant")
