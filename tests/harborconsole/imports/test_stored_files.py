from importlib import import_module

from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from harborconsole.imports.models import Import
from harborconsole.records.models import Account
from tests.support.api import signed_in
from tests.support.imports import press, preview


def test_on_s3_the_file_that_was_previewed_is_the_one_applied(owner, bucket):
    client = signed_in(owner)
    first, _ = (preview(client, "accounts", {"a.csv": f"account,name\n{number},Al"}) for number in ("A-1", "B-1"))
    press(client, first, apply="")

    assert list(Account.objects.values_list("number", flat=True)) == ["A-1"]
    assert len(bucket.keys()) == 2


def test_on_s3_no_stored_name_is_written_twice(bucket):
    names = [default_storage.save("uploads/a", ContentFile(content)) for content in (b"first", b"second")]

    assert [default_storage.open(name).read() for name in names] == [b"first", b"second"]


def test_an_upgrade_refuses_a_waiting_import_whose_file_was_overwritten(owner):
    for name in ("a.csv", "b.csv"):
        preview(signed_in(owner), "accounts", {name: "account,name\nA-1,Al"})
    Import.objects.update(file="imports/2026/09/accounts")
    import_module("harborconsole.imports.migrations.0004_refuse_overwritten_files").refuse_overwritten(apps, None)

    assert list(Import.objects.order_by("pk").values_list("state", flat=True)) == ["refused", "ready"]
