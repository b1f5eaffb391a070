"""Erasing by command and by screen, and what it must leave alone."""

import io
import json
import zipfile
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.utils import timezone

from harborconsole.audit.history import history_of
from harborconsole.conversations.models import Conversation
from harborconsole.intake.models import Draft
from harborconsole.operations.models import StoredAnswer
from harborconsole.privacy import erasure
from harborconsole.privacy.models import Erasure
from harborconsole.records.corrections import move_policy
from harborconsole.records.models import Account, Policy
from harborconsole.reviews import batches
from harborconsole.reviews.models import Item, Team, Wording
from harborconsole.studio import cases, sandbox
from harborconsole.studio.models import Case
from tests.support import imports
from tests.support.api import signed_in
from tests.support.customers import history_faults, places_of, stored_files
from tests.support.forms import press


def test_without_apply_the_command_only_says_what_it_would_remove(ada, capsys):
    ada.blocked()
    before = places_of(ada.mark, ada.digits)

    call_command("erase_account", ada.number.lower())

    assert {"  Conversations: 1", "  Policies: 1"} <= set(capsys.readouterr().out.splitlines())
    assert places_of(ada.mark, ada.digits) == before


def test_a_mistyped_number_is_an_error_and_a_repeated_erasure_is_not(ada, capsys):
    with pytest.raises(CommandError, match="Nothing is stored for the account CUST-1"):
        call_command("erase_account", "CUST-1", "--apply")
    ada.erase()
    ada.erase()

    assert "was erased on" in capsys.readouterr().out
    assert Erasure.objects.get().counts == [["Account record", 1, 0], ["Policies", 1, 0], ["Claims", 1, 0]]


def test_an_empty_number_erases_nothing_of_those_who_have_no_account(ada, owner):
    ada.turn("Hello", "Your shed is covered.", account=None)
    save_case("nobody's", "Hello", owner)

    with pytest.raises(CommandError, match="Nothing is stored"):
        call_command("erase_account", " ", "--apply")


def test_a_sandbox_of_an_earlier_release_is_traced_to_its_customer(ada, other):
    for customer in (ada, other):
        sandbox.open_sandbox(account=Account.objects.get(number=customer.number), now=timezone.now())
    Account.objects.update(original=None, name="Namesakes")

    import_module("harborconsole.records.migrations.0008_find_originals_of_sandboxes").find_originals(apps, None)

    copies = Account.objects.filter(sandbox=True).order_by("pk")
    assert [copy.original.number for copy in copies] == [ada.number, other.number]


def test_a_customer_who_was_never_on_record_can_be_erased(ada):
    ada.turn("I am zebulon", "Your zebulon is covered.", "theirs", account="own 7/x")

    call_command("erase_account", "own 7/x", "--apply")

    assert places_of("zebul") == {}


def test_the_screen_wants_the_number_typed_and_the_worker_does_the_rest(ada, owner):
    ada.blocked()
    page = signed_in(owner).get(f"/settings/retention/customer/?account={ada.number}")

    assert "nothing was erased" in press(page, "Erase", typed="CUST-1").text
    assert not Erasure.objects.exists()
    started = press(page, "Erase", typed=ada.number)
    assert "Under way" in started.text
    erasure.run_due(timezone.now)
    assert "Done" in page.client.get(started.wsgi_request.path).text
    assert places_of(ada.mark) == {}


def test_the_worker_finishes_an_erasure_that_the_file_store_cut_off(ada, monkeypatch):
    ada.file_report()
    with monkeypatch.context() as broken:
        broken.setattr(default_storage, "delete", lambda _name: 1 / 0)
        with pytest.raises(CommandError, match="The file store failed"):
            ada.erase()
    assert stored_files()

    erasure.run_due(lambda: timezone.now() + erasure.LEASE + timedelta(seconds=1))

    assert (stored_files(), places_of(ada.mark)) == ([], {})
    assert Erasure.objects.get().finished_at


def test_many_conversations_go_in_several_batches(ada):
    Conversation.objects.bulk_create(
        Conversation(name=f"{ada.mark}{number}", account=ada.number, started_at=timezone.now()) for number in range(45)
    )

    ada.erase()

    assert not Conversation.objects.exists()


def test_another_customer_who_typed_their_number_keeps_that_conversation(ada, other):
    other.turn(f"Is {ada.claim} mine?", "One moment.")

    ada.erase()

    assert Conversation.objects.get().account == other.number


def test_a_policy_that_was_moved_to_them_leaves_the_first_holder_whole(ada, other, owner):
    other.draft()
    sandbox.open_sandbox(account=Account.objects.get(number=other.number), now=timezone.now())
    policy = Policy.objects.get(number=other.policy, sandbox=False)
    move_policy(policy=policy, to_account=ada.number, reason="Misfiled", by=owner, now=timezone.now())

    ada.erase()

    draft = Draft.objects.get()
    assert signed_in(owner).get(f"/drafts/{draft}/").status_code == 200
    assert history_of([draft.account]).get().summary.endswith(f"({other.number}) to [erased] ([erased])")
    assert (places_of(ada.mark), history_faults()) == ({}, [])


def test_a_sandbox_goes_even_if_it_has_no_policy_and_its_customer_was_renamed(ada):
    ada.post("/accounts", {"account": "CUST-3", "name": "Zebulon"})
    sandbox.open_sandbox(account=Account.objects.get(number="CUST-3"), now=timezone.now())
    ada.post("/accounts", {"account": "CUST-3", "name": "Somebody"})

    call_command("erase_account", "CUST-3", "--apply")

    assert places_of("zebulon") == {}


def test_what_they_shared_with_another_customer_stays_without_them(ada, other, owner):
    ada.blocked()
    other.turn("And mine?", "Your shed is covered.")
    Team.objects.update(webhook_url="http://127.0.0.1/hook")
    seen, note = dict(Item.objects.values_list("pk", "version")), f"Like {ada.name.upper()}, not {ada.claim}9"
    batch = batches.start_batch(seen=seen, team=Team.objects.first(), note=note, query="", by=owner, now=timezone.now())
    batches.run_if_small(batch, timezone.now)

    ada.erase()

    batch.refresh_from_db()
    assert batch.note == history_of([Item.objects.get()]).last().note == f"Like [erased], not {ada.claim}9"
    assert Wording.objects.get().key == Item.objects.get().wording_key
    assert places_of(ada.mark) == {}


def test_a_name_that_is_part_of_another_customers_is_no_sign_of_them(ada, other, owner):
    other.post("/accounts", {"account": other.number, "name": f"Mary {ada.name}"})
    save_case("theirs", f"I am Mary {ada.name}", owner)

    ada.erase()

    assert Case.objects.exists()


def save_case(name, said, by):
    messages = [{"role": "user", "content": said}, {"role": "assistant", "content": "Noted."}]
    cases.save_case(name=name, messages=messages, expected="allow", at=timezone.now(), by=by, now=timezone.now())


def test_a_case_goes_if_it_quotes_what_only_they_said(ada, other, owner):
    for customer in (ada, other):
        customer.turn("Good morning", "Noted.")
    ada.turn("My neighbour drove into the gazebo", "Noted.")
    save_case("common", "Good morning", owner)
    save_case("quoted", "My neighbour drove into the gazebo", owner)

    ada.erase()

    assert [case.name for case in Case.objects.all()] == ["common"]


def test_a_file_of_both_customers_is_deleted_and_can_no_longer_be_applied(ada, other, owner):
    client, sheet = signed_in(owner), f"account,name\n{other.number},Renamed\n{ada.number},{ada.name}"
    url = imports.preview(client, "accounts", {"book.csv": sheet})

    ada.erase()

    assert "a customer who may be in it was erased" in imports.press(client, url, apply="").text
    assert (stored_files(), Account.objects.get().name) == ([], other.name)


def test_an_answer_that_an_earlier_release_stored_is_found_by_its_words(ada, other):
    for customer in (ada, other):
        customer.turn("Hello", f"Hello, {customer.mark}greeting.")
    StoredAnswer.objects.update(about="")
    for answer in StoredAnswer.objects.all():
        StoredAnswer.objects.filter(pk=answer.pk).update(idempotency_key=answer.pk)

    ada.erase()

    assert (places_of(ada.mark), places_of(other.mark)["operations_storedanswer"]) == ({}, 1)


def test_a_refused_upload_leaves_no_file_that_erasure_could_miss(ada, monkeypatch):
    monkeypatch.setattr("harborconsole.intake.uploads.MAX_FILES_PER_CONVERSATION", 0)

    assert (ada.upload().status_code, stored_files()) == (413, [])


def test_an_export_has_their_words_and_files_and_nobody_elses(ada, other, owner):
    for customer in (ada, other):
        customer.blocked()
        customer.file_report()
    other.turn(f"{other.mark} asks of {ada.claim}", "One moment.", "nameless", account=None)
    client = signed_in(owner)

    archive = zipfile.ZipFile(
        io.BytesIO(client.get(f"/settings/retention/customer/export/?account={ada.number}").getvalue())
    )

    (photo,) = (name for name in archive.namelist() if name.startswith("files/"))
    assert archive.read(photo) == ada.file().read()
    assert json.loads(archive.read("conversations.entry.json"))[0]["text"] == f"What of my {ada.mark}shed?"
    assert json.loads(archive.read("records.account.json"))[0]["name"] == ada.name
    assert not [name for name in archive.namelist() if other.mark.encode() in archive.read(name).lower()]
    assert f"Account {ada.number}, all its customer" in client.get("/access/").text
    assert client.get("/settings/retention/customer/export/?account=CUST-1").status_code == 404
