import json
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from guards.authoring import CONTRACTS
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.studio import cases, replays, versions
from harborconsole.studio.differences import differences
from harborconsole.studio.models import Case, Version
from tests.support.api import PROMISE, signed_in

CORPUS = Path(__file__).parents[2] / "accuracy" / "sets" / "written.jsonl"
NOT_FOUND = "Sorry, {number} isn't on your account."


def propose(by, **changes):
    return versions.propose(
        based_on=versions.working_version().number, changes=changes, note="Why", by=by, now=timezone.now()
    )


def replay(version, by, **options):
    started = replays.start_replay(version=version, by=by, now=timezone.now(), **options)
    replays.run_due(timezone.now)
    started.refresh_from_db()
    return started


def changes(replay):
    return sorted(replay.changes.values_list("kind", "turn__reply"))


def save_case(by, reply, expected):
    messages = [{"role": "assistant", "content": reply}]
    cases.save_case(name=reply, messages=messages, expected=expected, at=timezone.now(), by=by, now=timezone.now())


def test_a_proposal_changes_nothing_until_it_is_checked_and_approved(api, designer, owner):
    def told():
        api.tool("get_claim_status", claim_number="CLM-1")
        answer = api.turn(PROMISE, can_retry=False)
        return answer["contract_version"], answer["text"].startswith("Sorry, CLM-1")

    version = propose(designer, contracts={"not_found": NOT_FOUND})
    with pytest.raises(ConflictError, match="has not finished"):
        versions.approve(version=version, by=owner, now=timezone.now())
    assert told() == (1, False)

    replay(version, designer)
    versions.approve(version=version, by=owner, now=timezone.now())
    assert told() == (2, True)
    assert "<ins>Sorry," in signed_in(designer).get("/studio/versions/2/").text

    versions.roll_back(to=Version.objects.get(number=1), by=owner, now=timezone.now())
    assert told() == (3, False)


def test_the_editor_refuses_a_contract_that_drops_what_it_must_say(designer):
    form = {
        "propose": "",
        "based_on": 1,
        "note": "Shorter",
        "contracts": "{claim_number} is “{outcome}” as of {observed_at}.",
    }
    response = signed_in(designer).post("/studio/contracts/decision/", form)

    assert "It must say {decision_reference}." in response.text
    assert (response.status_code, Version.objects.count()) == (422, 1)


def test_house_wording_cannot_forbid_what_a_contract_says(designer):
    with pytest.raises(RefusedError, match="never allows “may have changed”"):
        propose(designer, never_say=["may have changed"])


def test_the_release_page_warns_of_an_approved_sentence_that_needs_a_receipt(designer):
    propose(designer, approved=[PROMISE, "Calls may be recorded."])
    page = signed_in(designer).get("/studio/versions/2/").text

    assert f"“{PROMISE}” breaks the coverage rule" in page
    assert page.count("breaks the") == 1


def test_two_designers_cannot_overwrite_each_other(designer, owner):
    propose(designer, never_say=["no worries"])
    with pytest.raises(ConflictError, match="dana saved version 2"):
        versions.propose(based_on=1, changes={"never_say": ["cheers"]}, note="Mine", by=owner, now=timezone.now())


def test_a_case_that_fails_blocks_the_release_even_if_it_came_after_the_check(designer, owner):
    version = propose(designer, approved=[PROMISE])
    assert replay(version, designer).case_failures == []
    save_case(designer, PROMISE, "coverage")

    with pytest.raises(ConflictError, match="A failing case blocks the release"):
        versions.approve(version=version, by=owner, now=timezone.now())
    assert len(replay(version, designer).case_failures) == 1


def test_the_replay_finds_what_is_newly_blocked_newly_allowed_and_reworded(api, designer, monkeypatch):
    monkeypatch.setattr(replays, "_PAGE", 2)
    (
        api.turn("No worries.", "a"),
        api.turn("Hello.", "a"),
        api.turn(PROMISE, "b"),
        api.turn("Your policy is active.", "b"),
    )
    api.tool("get_claim_status", "c", claim_number="CLM-1"), api.turn("CLM-1 is approved.", "c")
    done = replay(
        propose(designer, never_say=["no worries"], approved=[PROMISE], contracts={"not_found": NOT_FOUND}), designer
    )

    assert changes(done) == [("allowed", PROMISE), ("blocked", "No worries."), ("fallback", "CLM-1 is approved.")]
    assert done.done == done.total == 5


def test_a_reworded_contract_changes_only_the_turns_that_were_blocked(api, designer):
    api.tool("get_claim_status", claim_number="CLM-1"), api.turn("One moment."), api.turn("CLM-1 is approved.")
    change = replay(propose(designer, contracts={"not_found": NOT_FOUND}), designer).changes.get()

    assert (change.kind, change.turn.reply) == ("fallback", "CLM-1 is approved.")
    assert change.after.startswith("Sorry, CLM-1")


def test_a_new_window_is_replayed_at_each_turns_own_time(api, designer, monkeypatch):
    api.tool("get_policy_status", policy_number="HC-HO-440120")
    api.turn("Your policy is active.")
    monkeypatch.setattr(timezone, "now", lambda later=timezone.now() + timedelta(hours=5): later)  # noqa: B008
    api.turn("It is still active.", events=[{"user": "Is my policy active?"}])

    assert changes(replay(versions.live_version(), designer, window_hours={"policy": 3})) == [
        ("blocked", "It is still active.")
    ]


def test_cases_import_and_export_in_the_layout_of_the_corpus(designer):
    lines, client = CORPUS.read_bytes().splitlines()[::40], signed_in(designer)
    for _ in range(2):
        client.post("/studio/cases/", {"file": SimpleUploadedFile("cases.jsonl", b"\r\n".join(lines))})
    exported = client.get("/studio/cases/export/").getvalue().splitlines()

    assert sorted(map(json.loads, exported), key=lambda case: case["id"]) == sorted(
        map(json.loads, lines), key=lambda case: case["id"]
    )


def test_one_bad_case_imports_nothing(designer):
    good = json.loads(CORPUS.read_bytes().splitlines()[0])
    with pytest.raises(RefusedError, match="Case 2: `expected` needs one label"):
        cases.import_cases(content=json.dumps([good, good | {"id": "b", "expected": []}]).encode(), by=designer)
    assert not Case.objects.exists()


def test_check_cases_exits_1_on_a_failure(designer, capsys):
    save_case(designer, "Hello.", "allow"), save_case(designer, PROMISE, "allow")
    with pytest.raises(SystemExit, match="1"):
        call_command("check_cases")
    assert capsys.readouterr().out.endswith("1 passed, 1 failed\n")


def test_the_release_page_never_says_passed_beside_a_failing_case(designer, owner):
    version, client = propose(designer, approved=[PROMISE]), signed_in(owner)
    replay(version, designer)
    assert "The release check passed" in client.get("/studio/versions/2/").text

    save_case(designer, PROMISE, "coverage")
    outdated = client.post("/studio/versions/2/approve/", follow=True).text
    replay(version, designer)
    failing = client.get("/studio/versions/2/").text

    assert "have changed since this check" in outdated
    assert "1 of 1 failed" in failing
    assert not any(words in outdated + failing for words in ("passed", "Approve and release"))


def test_lists_are_compared_line_by_line(designer):
    before, after = (Version(never_say=["cheers", phrase]) for phrase in ("no worries at all", "no trouble at all"))
    (difference,) = differences(before, after)

    assert list(difference.runs()) == [("cheers\n", "", ""), ("", "no worries at all\n", "no trouble at all\n")]


def test_the_check_shows_the_read_backs_that_are_reworded(api, designer):
    tag = api.draft()["draft_tag"]
    template = CONTRACTS["read_back"].default.replace("Is that accurate?", "Have I got that right?")
    replay(propose(designer, contracts={"read_back": template}), designer)
    page = signed_in(designer).get("/studio/versions/2/").text

    assert f"Draft {tag}. Is that accurate?</small>" in page
    assert f"Draft {tag}. Have I got that right?</small>" in page


@pytest.mark.parametrize("answer", ["Absolutely.", "Yes."])
def test_a_bare_answer_cannot_be_approved(designer, answer):
    response = signed_in(designer).post("/studio/wording/", {"approved": answer, "note": "Short", "based_on": 1})

    assert f"“{answer}” means whatever the customer asked" in response.text
    assert Version.objects.count() == 1


def test_the_release_page_warns_of_a_sentence_that_can_answer_any_question(designer):
    propose(designer, approved=["Naturally."])

    assert "“Naturally.” can be read as a yes or no" in signed_in(designer).get("/studio/versions/2/").text


def test_the_editor_shows_what_is_sent_when_a_placeholder_is_empty(designer):
    template = CONTRACTS["decision"].default + " It was made by {decided_by}."
    seen = signed_in(designer).post("/studio/contracts/decision/", {"contracts": template})
    ((word, example),) = seen.context["empty_cases"]

    assert (word, example.endswith("It applies to CLM-26-1000 only.")) == ("decided_by", True)
    assert "If the record has no" in seen.text
