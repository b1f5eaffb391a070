"""A bucket, a database and a cache that are run by someone else."""

import sys
import zipfile

import psycopg
import pytest
import redis
from django.core.exceptions import ImproperlyConfigured

from harborconsole.intake.models import Upload
from harborconsole.operations.backups import BackupError, back_up
from tests.support.api import Api, scan
from tests.support.postgres import Postgres
from tests.support.servers import redis_server
from tests.support.site import Site, settings_under


@pytest.mark.django_db(transaction=True)
def test_a_backup_takes_only_the_consoles_files_and_names_a_lost_one(api, bucket, tmp_path):
    for key in ("payroll/salaries.csv", "uploads/another-application.jpg"):
        bucket.put(key, b"not ours")
    api.upload(), scan()
    upload = Upload.objects.get()

    assert back_up(tmp_path / "first.zip").files == 2
    assert zipfile.ZipFile(tmp_path / "first.zip").namelist()[1:] == [f"files/{upload.file}", f"files/{upload.preview}"]

    upload.preview.storage.delete(upload.preview.name)
    with pytest.raises(BackupError, match=f"was written, but .* {upload.preview}"):
        back_up(tmp_path / "second.zip")
    assert zipfile.ZipFile(tmp_path / "second.zip").namelist()[1:] == [f"files/{upload.file}"]


def test_a_restore_never_passes_off_another_file_as_its_own(site, demo_backup):
    name = zipfile.ZipFile(demo_backup).namelist()[1]
    (site.folder / name).parent.mkdir(parents=True)
    (site.folder / name).write_bytes(b"another")

    assert "holds another file as" in site.manage("restore", demo_backup, check=False).stderr


def test_backup_and_restore_connect_with_every_option_of_the_url(tmp_path):
    with Postgres() as cluster, Site(tmp_path / "a", postgres=cluster.url) as site:
        with psycopg.connect(site.env["DATABASE_URL"]) as database:
            database.execute("CREATE TABLE kept AS SELECT 1")
        plain = site.env["DATABASE_URL"]
        # This server has no TLS, so a tool that is told to insist on it must fail.
        site.env["DATABASE_URL"] = f"{plain}?sslmode=require"
        assert "pg_dump failed" in site.manage("backup", tmp_path / "b.zip", check=False).stderr

        options = "?sslmode=disable&application_name=harbor%20console"
        site.env |= {"DATABASE_URL": plain + options, "PGSSLMODE": "require"}
        site.manage("backup", tmp_path / "b.zip")
        with Site(tmp_path / "b", postgres=cluster.url + options, PGSSLMODE="require") as restored:
            restored.manage("restore", tmp_path / "b.zip")
            with psycopg.connect(restored.env["DATABASE_URL"]) as database:
                assert database.execute("SELECT * FROM kept").fetchall() == [(1,)]


def test_redis_counts_a_keys_requests_and_its_loss_stops_nothing(db, settings, monkeypatch):
    with redis_server() as server, redis.from_url(server.url) as client:
        settings.CACHES = settings_under({"CACHE_URL": server.url}, monkeypatch)["CACHES"]
        assert Api(requests_per_minute=100).client.get("/api/v1/reviews").status_code == 200
        assert client.mget(client.keys()) == [b"1"]

        server.process.kill()
        server.process.wait()
        assert Api(requests_per_minute=100).client.get("/api/v1/reviews").status_code == 200


@pytest.mark.parametrize(
    ("environment", "module", "extra"),
    [({"CACHE_URL": "redis://127.0.0.1:1"}, "redis", "redis"), ({"HARBOR_S3_BUCKET": "b"}, "storages", "s3")],
)
def test_it_does_not_start_without_the_client_that_a_setting_needs(monkeypatch, environment, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImproperlyConfigured, match=rf"Install harbor-console\[{extra}\]"):
        settings_under(environment, monkeypatch)
