"""Guarded, stored turns over loopback, through uvicorn, beside a view that only inserts one row."""

import http.client
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from guards.transcripts import read_messages
from guards.transcripts.events import Heard, Said
from tests.benchmarks.measure import corpus, percentile
from tests.support.site import Site

SECONDS, TARGET_RATE, WEB_PROCESSES = 15, 100, 3


def body_of(case):
    *events, reply = read_messages(case["messages"])
    sent = [
        {"user": one.text} if isinstance(one, Heard) else {"tool": one.tool, "result": one.result}
        for one in events
        if not isinstance(one, Said)
    ]
    return json.dumps({"reply": reply.text, "events": sent})


def drive(site, path, *, clients, rate=None):
    """Turns a second, and latencies in ms. At a set rate they count from when a request was due, so queueing shows."""
    bodies, numbers, started = [body_of(case) for case in corpus()], count(), time.perf_counter()

    def client(_):
        latencies = []
        for number in numbers:
            due = started + number / rate if rate else time.perf_counter()
            if due > started + SECONDS:
                break
            time.sleep(max(0, due - time.perf_counter()))
            connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=30)
            headers = {"Authorization": f"Bearer {site.key}", "Content-Type": "application/json"}
            connection.request("POST", path.format(f"{started}-{number}"), bodies[number * 7 % len(bodies)], headers)
            response = connection.getresponse()
            answer = response.read()
            assert response.status == 200, answer
            connection.close()
            latencies.append((time.perf_counter() - due) * 1000)
        return latencies

    with ThreadPoolExecutor(clients) as pool:
        latencies = [one for own in pool.map(client, range(clients)) for one in own]
    return len(latencies) / (time.perf_counter() - started), latencies


def resident_megabytes(parent):
    children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text().split()
    return (
        max(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") for pid in children)
        / 2**20
    )


def stored_bytes(site):
    return sum(path.stat().st_size for path in site.folder.glob("harbor.sqlite3"))


def main():
    with TemporaryDirectory() as folder, Site(folder) as site:
        site.manage("migrate")
        site.key = site.manage("add_key", "Load", "--scopes", "conversations").stdout.strip()
        site.start_worker()
        web, turns = (
            site.start_web(workers=WEB_PROCESSES, application="tests.benchmarks.bare:application"),
            "/api/v1/conversations/{}/turns",
        )
        time.sleep(5)
        empty = stored_bytes(site)
        guarded, first = drive(site, turns, clients=6)
        _, latencies = drive(site, turns, clients=16, rate=TARGET_RATE / 2)
        per_turn = (stored_bytes(site) - empty) / (len(first) + len(latencies))
        bare, _ = drive(site, "/bare", clients=6)
        database = "PostgreSQL" if "DATABASE_URL" in site.env else "SQLite"
        median, tail = percentile(latencies, 50), percentile(latencies, 99)
        print(f"Load on {database}, with {os.cpu_count()} cores for {WEB_PROCESSES} web processes, worker and clients")
        print(f"  {guarded:.0f} guarded turns a second; the bare view does {bare:.0f}, {bare / guarded:.1f} times that")
        print(f"  at {TARGET_RATE // 2} a second: median {median:.0f} ms, 99th percentile {tail:.0f} ms")
        print(f"  {resident_megabytes(web):.0f} MB in the largest web process")
        print(f"  {site.log.read_text().count('OperationalError')} database errors; {per_turn:,.0f} bytes a turn")


if __name__ == "__main__":
    main()
