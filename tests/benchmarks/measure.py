"""What the benchmarks share."""

import http.client
import io
import json
import logging
import os
import subprocess
import sys
import time
from pathlib import Path
from zipfile import ZipFile

from tests.support.site import ROOT

CORPUS = Path(__file__).parents[1] / "accuracy" / "sets" / "written.jsonl"
RELEASE = "1c25ca6"


def released_source():
    """The last release's files, out of the repository's history."""
    folder = ROOT / "build" / RELEASE
    if not folder.is_dir():
        archive = subprocess.run(
            ["git", "archive", "--format=zip", RELEASE], cwd=ROOT, check=True, stdout=subprocess.PIPE
        )
        ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
        # The one library that it needs, and today's console does not.
        install = ["install", "--quiet", "--no-deps", "--target", folder, "--constraint", folder / "constraints.txt"]
        subprocess.run([sys.executable, "-m", "pip", *install, "python-calamine"], check=True)
    return folder


def corpus():
    return [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]


def milliseconds(act, *arguments):
    started = time.perf_counter()
    act(*arguments)
    return (time.perf_counter() - started) * 1000


def post(port, path, body, headers):
    """On a connection of its own, with the lightest client there is, since it shares its cores with the server."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json", **headers})
    response = connection.getresponse()
    response.content = response.read()
    connection.close()
    return response


def percentile(times, rank):
    return sorted(times)[min(len(times) - 1, len(times) * rank // 100)]


def start_django():
    """With a new SQLite file, set as it is in production, and the demo's data."""
    import django
    from django.core.management import call_command
    from django.utils import timezone

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    django.conf.settings.ALLOWED_HOSTS = ["testserver"]
    logging.disable(logging.INFO)
    call_command("migrate", verbosity=0)

    from harborconsole.demo.seed import seed

    seed(timezone.now())
