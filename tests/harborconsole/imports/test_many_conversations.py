import json
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from harborconsole.conversations.models import Conversation, Turn
from harborconsole.reviews.models import Item
from tests.guards.test_formats import openai_chat
from tests.support.api import ACCOUNT, OTHER_ACCOUNT, PROMISE, signed_in
from tests.support.imports import press, preview, upload, zipped
from tests.support.receipts import decided

LONG_AGO = timezone.now() - timedelta(days=30)


def recorded(name, messages=({"role": "assistant", "content": PROMISE},), **fields):
    return json.dumps({"id": name, "now": LONG_AGO.isoformat(), "messages": list(messages), **fields})


def imported(owner, files):
    client = signed_in(owner)
    return press(client, preview(client, "conversations", files), apply="").context["job"]


def names():
    return sorted(Conversation.objects.values_list("name", flat=True))


def test_many_files_import_at_once(owner):
    job = imported(owner, {"a.json": recorded("a"), "b.jsonl": f"{recorded('b')}\n{recorded('c')}"})

    assert (job.name, job.state, names()) == ("a.json and 1 more", "done", ["a", "b", "c"])


def test_a_zip_imports_and_names_what_it_leaves_out(owner, tmp_path):
    archive = zipped(
        {"may/a.json": recorded("a"), "__MACOSX/may/._a.json": "\0", "read me.txt": "", "b.JSON": recorded("b")}
    )
    job = imported(owner, {"export.zip": archive})
    assert (names(), job.notes) == (["a", "b"], ["read me.txt is left out, since it is not named .json or .jsonl."])

    (tmp_path / "more.zip").write_bytes(zipped({"a.json": recorded("a"), "c.json": recorded("c")}))
    call_command("import_conversations", tmp_path / "more.zip")
    assert names() == ["a", "b", "c"]


def test_every_bad_file_is_named_and_nothing_is_imported(owner):
    job = imported(owner, {"a.json": "{", "b.json": recorded("b"), "c.json": recorded("c", account={})})

    assert ([problem.partition(":")[0] for problem in job.problems], names()) == (["a.json", "c.json"], [])


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (lambda: zipped({"a.json": bytes(201 * 2**20)}), "too large once unpacked"),
        (lambda: zipped({"a.json": bytes(21 * 2**20)}), "a.json: The file is larger than 20 MB"),
        (lambda: zipped({"a.txt": ""}), "holds no .json"),
        (lambda: zipped({"a.json": recorded("a")})[:-30], "cannot be read"),
    ],
)
def test_an_archive_that_cannot_be_imported_names_the_cause(owner, archive, cause):
    assert cause in imported(owner, {"export.zip": archive()}).problems[0]


@pytest.mark.parametrize(("kind", "cause"), [("accounts", "Choose one file"), ("conversations", "a.csv is not named")])
def test_other_files_are_taken_one_at_a_time(owner, kind, cause):
    response = upload(signed_in(owner), kind, {"a.csv": "a", "b.csv": "b"})

    assert (response.status_code, cause in response.text) == (422, True)


def test_two_exports_of_one_conversation_in_one_import_make_one(owner):
    said = [{"role": "assistant", "content": text} for text in ("Hello.", "Goodbye.")]
    imported(owner, {f"{number}.json": recorded("a", said[:length]) for number, length in enumerate((1, 2, 1))})

    assert (names(), Turn.objects.count()) == (["a"], 2)


def test_a_conversation_takes_its_account_where_that_is_known(desk, owner):
    refused = {"status": "blocked", "reason": "wrong_policy_subject", "claim_number": "CLM-24-0913"}
    lines = [
        recorded("stated", account=OTHER_ACCOUNT),
        recorded("by its claim", openai_chat(decided(), PROMISE)),
        recorded(OTHER_ACCOUNT),
        recorded("refused another's claim", openai_chat(refused, PROMISE)),
    ]
    imported(owner, {"all.jsonl": "\n".join(lines)})

    assert list(Conversation.objects.order_by("pk").values_list("account", flat=True)) == [
        OTHER_ACCOUNT,
        ACCOUNT,
        OTHER_ACCOUNT,
        "",
    ]
    assert Item.objects.order_by("pk").first().customer == "Tobiah Ferrand"


def test_an_item_is_due_from_the_import_and_its_turn_keeps_its_time(owner):
    started = timezone.now()
    imported(owner, {"a.json": recorded("a")})
    item = Item.objects.get()

    assert Turn.objects.get().at == LONG_AGO
    assert started <= item.opened_at <= timezone.now() < item.due_at


def test_a_reply_that_the_live_profile_says_is_sent_through_a_tool_is_checked(owner, tmp_path):
    (tmp_path / "profile.toml").write_text('answer_tools = ["say"]')
    call_command("import_profile", tmp_path / "profile.toml", "--release")
    call = {"id": "1", "type": "function", "function": {"name": "say", "arguments": json.dumps({"text": PROMISE})}}
    imported(owner, {"a.json": recorded("a", [{"role": "assistant", "tool_calls": [call]}])})

    assert Turn.objects.get().rule == "coverage"
