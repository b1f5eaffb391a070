"""Stored turns beside the last release's: their rate, overload, long conversations, and an import's preview."""

import asyncio
import os
import subprocess
import sys
import time
from itertools import repeat
from pathlib import Path
from statistics import median

from tests.benchmarks import traffic
from tests.benchmarks.measure import RELEASE, percentile, released_source
from tests.benchmarks.traffic import ask, at_a_rate, flat_out
from tests.support import receipts
from tests.support.site import ROOT

SECONDS, OVERLOAD_SECONDS, PATIENCE_SECONDS, WEB_PROCESSES = 15, 30, 5, 2
TURNS_TIMED, IMPORTED_ROWS = 15, 50_000


def rate(site, web):
    asyncio.run(flat_out(site, 5))
    before = stored_bytes(site)
    turns, outcomes = asyncio.run(flat_out(site, SECONDS))
    allowed = sum(b'"allow"' in one.body[:20] for one in outcomes) / len(outcomes)
    per_turn = (stored_bytes(site) - before) / len(outcomes)
    bare, _ = asyncio.run(flat_out(site, 5, path="/bare"))
    print(f"  {turns:.0f} turns a second, {allowed:.0%} allowed; a view that inserts one row does {bare:.0f}")
    print(f"  {resident_megabytes(web):.0f} MB in the largest web process; {per_turn:,.0f} bytes stored a turn")
    return turns


def overload(site, capacity):
    async def flood():
        probes = (repeat((path,)) for path in ("/healthz", "/sign-in/"))
        return await asyncio.gather(
            at_a_rate(site, 2 * capacity, OVERLOAD_SECONDS, traffic.turns(), patience=PATIENCE_SECONDS),
            *(at_a_rate(site, 2, OVERLOAD_SECONDS, probe, patience=120) for probe in probes),
        )

    before = int(site.ask("Turn.objects.count()"))
    turns, health, pages = asyncio.run(flood())
    served, shed = ([one.ms for one in turns if one.status == status] for status in (200, 503))
    ask(site, "/healthz")
    unseen = int(site.ask("Turn.objects.count()")) - before - len(served)
    print(
        f"  twice that for {OVERLOAD_SECONDS} s: {len(served):,} of {len(turns):,} got a verdict, which is "
        f"{len(served) / capacity / OVERLOAD_SECONDS:.0%} of capacity, in a median of {median(served):,.0f} ms"
    )
    if shed:
        print(f"    {len(shed):,} got 503: median {median(shed):.0f} ms, 99th percentile {percentile(shed, 99):.0f} ms")
    print(f"    stored though the caller had given up: {unseen:,}")
    for name, probes in (("/healthz", health), ("a page", pages)):
        print(f"    {name}: slowest {max(one.ms for one in probes):,.0f} ms")


def lookup(number):
    result = receipts.claim(claim_number=f"CLM-24-{1000 + number % 3}")
    return [
        {"user": f"Is there any news on it, for the {number}th time?"},
        {"tool": "get_claim_status", "result": result},
    ]


def timed_turns(site, name):
    """The first few are not timed, as each process reads the conversation once."""
    bodies = (
        traffic.unseen({"reply": "It is awaiting evidence. Is there anything else?", "events": lookup(number)})
        for number in range(TURNS_TIMED + 5)
    )
    outcomes = [ask(site, f"/api/v1/conversations/{name}/turns", body) for body in bodies]
    assert {one.status for one in outcomes} == {200}, outcomes
    return median(one.ms for one in outcomes[5:])


def long_conversations(site):
    times = {}
    for length in (5, 50, 500, 2000):
        events = [event for number in range(length) for event in lookup(number)]
        for start in range(0, len(events), 500):
            body = {"reply": "One moment.", "events": events[start : start + 500]}
            ask(site, f"/api/v1/conversations/long-{length}/turns", body)
        times[f"after {length:,} lookups"] = timed_turns(site, f"long-{length}")
    lines = [
        {"id": f"INV-{50_000 + n}", "amount": n * 7.13, "due": "2026-03-05", "memo": "x " * 15} for n in range(8400)
    ]
    body = {"reply": "One moment.", "events": [{"tool": "list_invoices", "result": {"invoices": lines}}]}
    assert ask(site, "/api/v1/conversations/large/turns", body).status == 200
    times["after a result of 900 KB"] = timed_turns(site, "large")
    print("  one turn:", "; ".join(f"{name} {ms:,.0f} ms" for name, ms in times.items()))


def beside_an_import(site):
    files = {"accounts": "account,name\nA-1,Example\n", "policies": "account,policy_number,product,state,observed_at\n"}
    files["policies"] += "".join(f"A-1,P-{n},homeowners,active,2026-01-05 10:00\n" for n in range(IMPORTED_ROWS))
    for kind, content in files.items():
        (site.folder / f"{kind}.csv").write_text(content)
    site.manage("import_records", "accounts", "accounts.csv", "--apply")
    for name, flags in (("previewing", []), ("applying", ["--apply"])):
        importing, waits = site.spawn(*site.command, "import_records", "policies", "policies.csv", *flags), []
        source = traffic.turns()
        while importing.poll() is None:
            waits.append(ask(site, *next(source)).ms)
            time.sleep(0.05)
        assert importing.returncode == 0, site.log.read_text()[-2000:]
        print(f"  while {name} {IMPORTED_ROWS:,} rows: the slowest turn took {max(waits):,.0f} ms")


def resident_megabytes(parent):
    children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text().split()
    pages = max(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in children)
    return pages * os.sysconf("SC_PAGESIZE") / 2**20


def stored_bytes(site):
    return (site.folder / "harbor.sqlite3").stat().st_size


def measure(root):
    subprocess.run([sys.executable, "-m", "guards", "fetch-model"], cwd=root, check=True, stdout=subprocess.DEVNULL)
    with traffic.empty_site(root) as site:
        site.env["PYTHONPATH"] += os.pathsep + str(Path(__file__).parent)
        site.start_worker()
        # Each under the server that its manual gives.
        if root == ROOT:
            web = site.start_web(workers=WEB_PROCESSES, application="bare:asgi")
        else:
            web = site.start_gunicorn(workers=WEB_PROCESSES + 1, application="bare:wsgi()")
        capacity = rate(site, web)
        long_conversations(site)
        beside_an_import(site)
        overload(site, capacity)


if __name__ == "__main__":
    for title, source in (("Harbor Console", ROOT), (f"Release {RELEASE}", released_source())):
        print(f"{title}, on {os.cpu_count()} cores with its worker and the clients", flush=True)
        measure(source)
