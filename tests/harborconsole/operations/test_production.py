"""The console outside the demo."""

import json
import logging
import subprocess
import sys
import zipfile

import boto3
import httpx
import pytest
from moto.server import ThreadedMotoServer
from prometheus_client.parser import text_string_to_metric_families

from harborconsole.conversations import judging
from harborconsole.core.logs import JsonFormatter
from tests.support.api import ACCOUNT, PROMISE, Api
from tests.support.files import JPEG
from tests.support.site import ROOT, Site, eventually, free_port


def test_it_does_not_start_without_a_secret_key(site):
    del site.env["HARBOR_SECRET_KEY"]
    done = site.manage("migrate", check=False)

    assert (done.returncode, "Set HARBOR_SECRET_KEY" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_it_does_not_start_without_its_model(site, tmp_path):
    site.env["HARBOR_MODEL_DIR"] = str(tmp_path / "empty")

    assert "fetch-model" in site.manage("worker", check=False).stderr
    for start in (site.start_web, site.start_gunicorn):
        with pytest.raises(AssertionError, match="fetch-model"):
            start(workers=1)


@pytest.mark.parametrize("start", [Site.start_web, Site.start_gunicorn])
def test_a_new_installation_is_empty_and_passes_the_deployment_checks(site, start):
    del site.env["HARBOR_HTTPS"]
    site.manage("migrate")

    assert "no issues" in site.manage("check", "--deploy", "--fail-level=WARNING").stdout
    assert site.ask("User.objects.count(), Account.objects.count(), Turn.objects.count()") == "0 0 0"
    start(site, workers=1)
    assert httpx.get(f"{site.url}/sign-in/").headers["Location"].startswith("https://")
    page = httpx.get(f"{site.url}/sign-in/", headers={"X-Forwarded-Proto": "https"}).text
    assert ("Password" in page, "Sign in as" in page) == (True, False)


def test_a_body_may_come_in_chunks_and_an_abandoned_download_holds_no_thread(demo):
    with demo.api() as api:
        chunks = iter([b'{"reply": ', b'"Hello."}'])
        assert api.post("/conversations/chunked/turns", content=chunks).json()["action"] == "allow"
    with httpx.Client(base_url=demo.url) as browser:
        browser.get("/sign-in/")
        browser.post("/sign-in/owner/", data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        for _ in range(20):
            with browser.stream("GET", "/replies/?format=csv", timeout=60) as download:
                assert download.status_code == 200


def test_the_demo_keeps_out_of_a_real_database(site):
    site.env["HARBOR_PASSWORD"] = "a long enough phrase"
    site.manage("migrate")
    site.manage("add_person", "nia", "--role", "owner")

    assert "holds real people" in site.manage("demo", check=False).stderr


def test_logs_are_json_and_hold_no_customer_text_or_key(api, caplog, monkeypatch):
    def fails(reply, *_, **__):
        raise ValueError(reply)

    caplog.set_level(logging.INFO)
    api.turn("private words", "private@example.com")
    monkeypatch.setattr(judging, "check", fails)
    api.turn("private words", "private@example.com")
    api.post("/conversations/private@example.com/turns", {"events": "private words"})
    lines = [JsonFormatter().format(record) for record in caplog.records]

    assert {"turn", "guard.failed", "request.failed"} <= {json.loads(line)["event"] for line in lines}
    assert not any("private" in line or api.secret in line for line in lines)


def test_metrics_need_their_scope_and_count_turns_latency_and_backlog(api):
    api.turn("Hello."), api.turn(PROMISE)
    families = text_string_to_metric_families(api.client.get("/metrics").text)
    samples = {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}

    assert Api(scopes=["conversations"]).client.get("/metrics").status_code == 401
    assert samples["harbor_turns_total", "allow"] == samples["harbor_blocks_total", "coverage"] == 1
    assert samples["harbor_check_seconds_bucket", "+Inf"] == 2
    assert samples["harbor_backlog_items", "blocked_replies"] == 1


def test_files_go_to_s3_with_no_code_change(site, demo_backup):
    port = free_port()
    server = ThreadedMotoServer("127.0.0.1", port, verbose=False)
    server.start()
    try:
        url = f"http://127.0.0.1:{port}"
        site.env |= {
            "HARBOR_S3_BUCKET": "harbor",
            "HARBOR_S3_ENDPOINT_URL": url,
            "AWS_ACCESS_KEY_ID": "id",
            "AWS_SECRET_ACCESS_KEY": "secret",
        }
        site.env |= {"AWS_DEFAULT_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true"}
        bucket = boto3.client(
            "s3", "us-east-1", endpoint_url=url, aws_access_key_id="id", aws_secret_access_key="secret"
        )
        bucket.create_bucket(Bucket="harbor")
        site.manage("restore", demo_backup)
        site.start_demo()
        with site.api() as api:
            sent = api.post(
                "/conversations/s/uploads",
                data={"account": ACCOUNT, "satisfies": "damage_photos"},
                files={"file": ("a.jpg", JPEG)},
            )
            file_id = sent.json()["file_id"]
            eventually(lambda: api.get(f"/files/{file_id}").json()["state"] == "received")
            assert "harbor_worker_last_sweep_timestamp_seconds{" in api.get(f"{site.url}/metrics").text
        key = next(
            one["Key"] for one in bucket.list_objects_v2(Bucket="harbor")["Contents"] if one["Key"].endswith(file_id)
        )
        site.manage("backup", site.folder / "s3.zip")

        assert (
            bucket.get_object(Bucket="harbor", Key=key)["Body"].read()
            == zipfile.ZipFile(site.folder / "s3.zip").read(f"files/{key}")
            == JPEG
        )
        assert not (site.folder / "files").exists()
    finally:
        server.stop()


def test_the_wheel_serves_the_demo_from_an_empty_folder(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT], check=True)
    subprocess.run(
        [*pip, "install", "--no-deps", "--target", tmp_path / "installed", *tmp_path.glob("*.whl")], check=True
    )
    with Site(
        tmp_path / "empty",
        command=[str(tmp_path / "installed/bin/harborconsole")],
        PYTHONPATH=str(tmp_path / "installed"),
    ) as site:
        del site.env["HARBOR_DATA_DIR"], site.env["HARBOR_SECRET_KEY"]
        site.serving(site.spawn(*site.command, "demo", "--port", str(site.port)))

        assert "Sign in as operator" in httpx.get(f"{site.url}/sign-in/").text
        assert all(
            httpx.get(f"{site.url}/static/{name}").status_code == 200
            for name in ("base.css", "django_htmx/htmx-2.min.js")
        )
        assert site.ask("settings.TEMPLATES[0]['DIRS'][0]") == str(tmp_path / "installed/harborconsole/templates")
        assert (site.folder / "data/demo-api-key").stat().st_mode & 0o077 == 0


def test_guards_imports_without_django():
    program = (
        "import sys, guards.cli, guards.assistants; sys.exit(any(name in sys.modules for name in ('django', 'torch')))"
    )

    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
