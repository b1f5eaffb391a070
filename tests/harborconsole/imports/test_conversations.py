import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.utils import timezone

from harborconsole.conversations.models import Conversation, Turn
from harborconsole.imports import jobs
from harborconsole.reviews.models import Item
from tests.guards.test_formats import FORMATS, openai_chat, rasa
from tests.support.api import signed_in
from tests.support.receipts import NOW, decided

TRUE = "CLM-24-0913 is covered."


def recorded(messages, name="c1"):
    return json.dumps(
        messages if isinstance(messages, dict) else {"id": name, "now": NOW.isoformat(), "messages": messages}
    )


def test_every_format_is_guarded_and_stored_once(db, tmp_path, operator):
    for build in FORMATS:
        (tmp_path / f"{build.__name__}.JSON").write_text(recorded(build(decided(), TRUE), build.__name__))
    for _ in range(2):
        call_command("import_conversations", tmp_path)

    assert Conversation.objects.count() == Item.objects.count() == len(FORMATS)
    assert list(Turn.objects.order_by("pk").values_list("action", "at")) == [("replace", NOW), ("allow", NOW)] * len(
        FORMATS
    )
    assert "would have got" in signed_in(operator).get(f"/items/{Item.objects.first().pk}/").text


def test_a_longer_export_continues_a_conversation_and_another_with_its_id_is_kept_apart(db, tmp_path):
    first = openai_chat(decided(), TRUE)
    for messages in (
        first,
        [*first, {"role": "assistant", "content": f"{TRUE} Bye."}],
        first,
        openai_chat(decided(), "Hello."),
        first[:4],
    ):
        (tmp_path / "c.json").write_text(recorded(messages))
        call_command("import_conversations", tmp_path / "c.json")

    assert [one.turns.count() for one in Conversation.objects.order_by("pk")] == [3, 2]


def test_one_bad_file_imports_nothing(db, tmp_path):
    (tmp_path / "a.json").write_text(recorded(rasa(decided(), TRUE)))
    (tmp_path / "b.json").write_text("{")
    with pytest.raises(CommandError, match=r"b\.json: not valid JSON"):
        call_command("import_conversations", tmp_path)
    assert not Conversation.objects.exists()


def test_conversations_import_in_the_browser(owner):
    client, file = signed_in(owner), SimpleUploadedFile("t.json", recorded(rasa(decided(), TRUE)).encode())
    url = client.post("/settings/imports/", {"kind": "conversations", "file": file, "time_zone": "UTC"})["Location"]
    jobs.run_due(timezone.now)
    assert not Conversation.objects.exists()

    client.post(url, {"apply": ""})
    jobs.run_due(timezone.now)
    assert Turn.objects.count() == 2
