"""A backup while files go, and on a disk that fills."""

import errno
import os
import resource
import subprocess
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from harborconsole.intake.models import Upload
from harborconsole.operations import backups
from tests.support.customers import two_customers


@pytest.fixture
def customers(transactional_db):
    for customer in (both := two_customers()):
        customer.upload()
    return both


@pytest.mark.parametrize("store", ["folder", "bucket"])
def test_a_customer_may_be_erased_while_the_files_are_copied(
    transactional_db, request, store, tmp_path, monkeypatch, capsys
):
    if store == "bucket":
        request.getfixturevalue("bucket")
    erased, kept = request.getfixturevalue("customers")
    gone, read = Upload.objects.get(account__number=erased.number).file.name, backups._content_of

    def erase_and_read(name):
        if name == gone:
            erased.erase()
        return read(name)

    monkeypatch.setattr(backups, "_content_of", erase_and_read)
    call_command("backup", tmp_path / "backup.zip")

    assert "It lacks 1 more, which were erased or expired" in capsys.readouterr().out
    assert (
        zipfile.ZipFile(tmp_path / "backup.zip").read(f"files/{Upload.objects.get().file.name}") == kept.file().read()
    )


def test_a_file_that_was_lost_is_still_an_error(customers, tmp_path):
    default_storage.delete(Upload.objects.first().file.name)

    with pytest.raises(CommandError, match="the file store lacks 1 of its files"):
        call_command("backup", tmp_path / "backup.zip")


def test_a_disk_that_fills_at_the_last_moment_leaves_no_archive(customers, tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    (folder := tmp_path / "backups").mkdir()

    with pytest.raises(CommandError, match=r"No backup was written to .*: No space left on device\. Its disk has"):
        call_command("backup", folder / "backup.zip")
    assert list(folder.iterdir()) == []


def test_no_room_for_the_copy_of_the_database_gives_one_line_and_leaves_nothing(site, tmp_path):
    site.manage("migrate")
    (folder := tmp_path / "backups").mkdir()

    done = subprocess.run(
        [*site.command, "backup", folder / "backup.zip"],
        env=site.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
    )

    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith("CommandError: No backup was written")
    assert list(folder.iterdir()) == []
