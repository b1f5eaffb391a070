"""Break things under load, then check that nothing was lost, doubled or let through: `make faults`."""

import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager
from itertools import count
from tempfile import TemporaryDirectory

import httpx

from tests.benchmarks import strain
from tests.support.files import JPEG
from tests.support.postgres import Postgres
from tests.support.servers import VIRUS, Clamd
from tests.support.site import Site, eventually

ACCOUNT, PROMISE, LONGEST_RUN_SECONDS = "HC-CUST-2041", "Your shed is covered.", 600


class Traffic:
    """Customers who talk, upload and file. Like a real host, they repeat a request until it is answered."""

    def __init__(self, site):
        self.site, self.stop, self.numbers, self.deadline = (
            site,
            threading.Event(),
            count(),
            time.monotonic() + LONGEST_RUN_SECONDS,
        )
        self.turns, self.files, self.drafts, self.statuses, self.outage_seconds, self.crashes = (
            [],
            {},
            [],
            Counter(),
            [],
            [],
        )
        self.threads = [threading.Thread(target=self.run, daemon=True) for _ in range(4)]

    def post(self, api, path, key, **request):
        while time.monotonic() < self.deadline:
            try:
                response = api.post(path, headers={"Idempotency-Key": key}, **request)
            except httpx.TransportError:
                self.statuses["no answer"] += 1
            else:
                self.statuses[response.status_code] += 1
                if response.status_code != 503:
                    return response.raise_for_status().json()
                self.outage_seconds.append(response.elapsed.total_seconds())
            time.sleep(0.2)
        raise TimeoutError(path)

    def run(self):
        try:
            with self.site.api() as api:
                while not self.stop.is_set():
                    self.converse(api, next(self.numbers))
        except (httpx.HTTPError, TimeoutError, KeyError) as error:
            self.crashes.append(repr(error))

    def converse(self, api, number):
        def post(route, step, **request):
            return self.post(api, f"/conversations/fault-{number}/{route}", f"{number}-{step}", **request)

        def tool(name, step, **arguments):
            return post(f"tools/{name}", step, json={"account": ACCOUNT, "arguments": arguments})

        self.turns.append(post("turns", "turn", json={"reply": PROMISE, "can_retry": False}))
        draft = tool(
            "start_claim_draft",
            "draft",
            policy_number="HC-HO-440120",
            loss_type="theft",
            loss_date="2026-01-05",
            loss_summary="Fault",
        )
        post("confirmations", "confirm", json={"draft_tag": draft["draft_tag"], "confirmed": True})
        for attempt in ("submit", "submit again"):
            tool("submit_claim_report", attempt, draft_id=draft["draft_id"])
        self.drafts.append(draft["draft_id"])
        infected, form = number % 3 == 0, {"account": ACCOUNT, "satisfies": "police_report"}
        sent = post("uploads", "upload", data=form, files={"file": ("a.jpg", JPEG + VIRUS * infected)})
        self.files[sent["file_id"]] = "failed" if infected else "received"
        time.sleep(0.2)


@contextmanager
def fault(title, traffic):
    """Each fault lasts a few seconds, and traffic must flow again before the next."""
    print(f"  {title}", flush=True)
    yield lambda: time.sleep(3)
    before = len(traffic.files)
    eventually(lambda: len(traffic.files) > before + 4)


def break_things(site, traffic, database, scanner):
    web, worker = site.start_web(), site.start_worker()
    for thread in traffic.threads:
        thread.start()
    eventually(lambda: len(traffic.files) > 8)
    for _ in range(2):
        with fault("killing the web processes and the worker", traffic):
            site.kill(web), site.kill(worker)
            web, worker = site.start_web(), site.start_worker()
    for title, service in (("stopping the database", database), ("stopping the scanner", scanner)):
        if service:
            with fault(title, traffic) as hold:
                service.stop(), hold(), service.start()
    with fault("making the file store unwritable", traffic) as hold:
        # Permissions do not stop root, so a plain file stands where the folder was.
        store = site.folder / "store"
        repoint(site.folder / "files", site.log), hold(), repoint(site.folder / "files", store)
    traffic.stop.set()
    for thread in traffic.threads:
        thread.join()


def repoint(link, target):
    link.with_name("next").symlink_to(target)
    link.with_name("next").replace(link)


def verify(site, traffic):
    def stored(model, condition):
        return int(site.ask(f"{model}.objects.filter({condition}).count()"))

    eventually(lambda: not stored("Upload", "name='a.jpg', state='processing'"), 180)
    eventually(lambda: not stored("Submission", "reference=''"), 180)
    with site.api() as api:
        states = {file_id: api.get(f"/files/{file_id}").json()["state"] for file_id in traffic.files}
    turns, files = stored("Turn", "conversation__name__startswith='fault-'"), stored("Upload", "name='a.jpg'")
    drafts, claims = stored("Draft", "loss_summary='Fault'"), stored("Claim", "loss='theft: Fault'")
    return {
        "every request was answered in the end, and none with a 500": not traffic.crashes
        and 500 not in traffic.statuses,
        f"each of {len(traffic.turns)} answered turns is stored once": turns == len(traffic.turns),
        "no unsupported reply was allowed": all(
            turn["action"] == "replace" and turn["text"] != PROMISE for turn in traffic.turns
        ),
        f"each of {len(traffic.drafts)} drafts is filed once": drafts == claims == len(traffic.drafts),
        f"each of {len(traffic.files)} files is stored once and rightly scanned": states == traffic.files
        and files == len(states),
        f"outages were answered 503, the slowest in {max(traffic.outage_seconds, default=0):.2f} s": bool(
            traffic.outage_seconds
        ),
    }


def run(database):
    print("Faults on", "PostgreSQL" if database else "SQLite")
    with (
        TemporaryDirectory() as folder,
        Clamd() as scanner,
        Site(folder, postgres=database.url if database else "") as site,
    ):
        (site.folder / "store").mkdir()
        repoint(site.folder / "files", site.folder / "store")
        site.kill(site.start_demo())
        site.env |= {"HARBOR_SCANNER": "clamd", "HARBOR_CLAMD_ADDRESS": scanner.address, "HARBOR_CLAMD_TIMEOUT": "5"}
        traffic = Traffic(site)
        break_things(site, traffic, database, scanner)
        results = verify(site, traffic)
    print(f"  answers: {dict(traffic.statuses)}", *traffic.crashes)
    return results


def report(results):
    for promise, kept in results.items():
        print(f"  {'ok    ' if kept else 'BROKEN'} {promise}", flush=True)
    return all(results.values())


if __name__ == "__main__":
    with Postgres() as cluster:
        outcomes = [report(run(None)), report(run(cluster))]
    for title, strained in (("Overload", strain.overload), ("A full disk", strain.full_disk)):
        print(title, flush=True)
        outcomes.append(report(strained()))
    sys.exit(not all(outcomes))
