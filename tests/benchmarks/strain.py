"""Two more faults for `make faults`: more turns than can be checked, and a full disk."""

import asyncio
import subprocess
from contextlib import suppress
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from tests.benchmarks import traffic
from tests.support.files import JPEG
from tests.support.site import Site, eventually

ACCOUNT, OVERLOAD_SECONDS = "HC-CUST-2041", 8


def overload():
    with traffic.empty_site() as site:
        metrics_key = site.manage("add_key", "Metrics", "--scopes", "metrics").stdout.strip()
        site.start_web(workers=1)
        capacity, first = asyncio.run(traffic.flat_out(site, 3))

        async def flood():
            return await asyncio.gather(
                traffic.at_a_rate(site, 3 * capacity, OVERLOAD_SECONDS, traffic.turns(), patience=60),
                traffic.at_a_rate(site, 2, OVERLOAD_SECONDS, repeat(("/healthz",)), patience=60),
            )

        turns, health = asyncio.run(flood())
        served, shed = ([one for one in turns if one.status == status] for status in (200, 503))
        headers = {"Authorization": f"Bearer {metrics_key}"}
        counted = f"harbor_shed_turns_total {len(shed)}.0"
        eventually(lambda: counted in httpx.get(f"{site.url}/metrics", headers=headers).text)
        return {
            f"{len(served)} turns got a verdict, and all the other {len(shed)} got 503 with Retry-After": served
            and shed
            and len(served) + sum(b"retry-after" in one.head for one in shed) == len(turns),
            "just the answered turns are stored": int(site.ask("Turn.objects.count()")) == len(first) + len(served),
            "/healthz answered 200 throughout": {one.status for one in health} == {200},
        }


def full_disk():
    with TemporaryDirectory() as outside:
        disk = Path(outside, "disk")
        disk.mkdir()
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=80m", "tmpfs", disk], check=False).returncode:
            print("  NOT RUN: this needs the right to mount a small disk")
            return {}
        try:
            with Site(disk, postgres="") as site:
                site.log = Path(outside, "log")
                site.kill(site.start_demo())
                site.start_web(workers=1)
                return _while_full(site)
        finally:
            subprocess.run(["umount", "--lazy", disk], check=True)


def _while_full(site):
    def files():
        return {path for path in site.folder.rglob("*") if path.is_file() and "sqlite3" not in path.name}

    def turn():
        return api.post("/conversations/full/turns", json={"reply": "Hello.", "events": [{"user": "word " * 150_000}]})

    with site.api() as api, (site.folder / "ballast").open("wb", buffering=0) as ballast:
        turn().raise_for_status()
        with suppress(OSError):
            while True:
                ballast.write(bytes(2**16))
        # Room for the start of an upload.
        ballast.truncate(ballast.tell() - 2**17)
        before, form = files(), {"account": ACCOUNT, "satisfies": "police_report"}
        upload = api.post("/conversations/full/uploads", data=form, files={"file": ("a.jpg", JPEG + bytes(2**20))})
        refused = next(answer for answer in (turn() for _ in range(20)) if answer.is_error)
        health, backup = httpx.get(f"{site.url}/healthz"), site.manage("backup", "full.zip", check=False)
        left = files() - before
        ballast.truncate(0)
        return {
            f"{name} answers 503, and names the cause": answer.status_code == 503 and "disk is full" in answer.text
            for name, answer in (("a turn", refused), ("an upload", upload), ("/healthz", health))
        } | {
            "the log names the cause": "disk is full" in site.log.read_text(),
            "backup fails in one line": backup.returncode == 1 and len(backup.stderr.splitlines()) == 1,
            "nothing partial is left": not left,
            "all is well once there is room": turn().is_success and httpx.get(f"{site.url}/healthz").is_success,
        }
