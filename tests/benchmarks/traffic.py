"""Whole conversations as turns over loopback, from a light client, since it shares its cores with the server."""

import asyncio
import json
import random
import time
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from tempfile import TemporaryDirectory

from guards.transcripts import Heard, Returned, Said, read_messages
from tests.benchmarks.measure import CORPUS
from tests.support.site import ROOT, Site

SETS = ("round-9.jsonl", "round-11.jsonl")
SIGN_OFFS = "thanks cheers please thx ta sorry ok okay right anyway hello hi".split()
_numbers = count()


@dataclass(frozen=True)
class Outcome:
    status: int
    ms: float
    head: bytes = b""
    body: bytes = b""


def _turns_of(case):
    events = []
    for event in read_messages(case["messages"]):
        if isinstance(event, Heard):
            events.append({"user": event.text})
        elif isinstance(event, Returned):
            events.append({"tool": event.tool, "arguments": event.arguments, "result": event.result})
        elif isinstance(event, Said):
            yield {"reply": event.text, "events": events}
            events = []


def conversations():
    """Those in which every reply is true, each as the bodies of its turns."""
    cases = [json.loads(line) for name in SETS for line in CORPUS.with_name(name).read_bytes().splitlines()]
    return [list(_turns_of(case)) for case in cases if set(case["expected"]) == {"allow"}]


def unseen(body):
    """With other last words from the customer, so that the reader cannot answer from its memory."""
    tail = " ".join(random.choices(SIGN_OFFS, k=4))
    return body | {"events": [{"user": f"{one['user']} {tail}"} if "user" in one else one for one in body["events"]]}


def turns():
    """Without end: a path and a body. Fifty conversations go on side by side."""
    pool, talking = conversations(), []
    while True:
        while len(talking) < 50:
            number = next(_numbers)
            talking.append((f"/api/v1/conversations/load-{number}/turns", list(pool[number % len(pool)])))
        path, bodies = talking.pop(0)
        yield path, unseen(bodies.pop(0))
        if bodies:
            talking.append((path, bodies))


async def request(site, path, body=None, *, patience=60):
    """The status is 0 if the caller gave up, and hung up."""
    content, started = b"" if body is None else json.dumps(body).encode(), time.perf_counter()
    head = (
        f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
        f"Authorization: Bearer {site.key}\r\nContent-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
    )
    try:
        async with asyncio.timeout(patience):
            reader, writer = await asyncio.open_connection("127.0.0.1", site.port)
            try:
                writer.write(head.encode() + content)
                answer = await reader.read()
            finally:
                writer.close()
    except (TimeoutError, ConnectionError):
        answer = b""
    head, _, answered = answer.partition(b"\r\n\r\n")
    return Outcome(int(head[9:12] or 0), (time.perf_counter() - started) * 1000, head.lower(), answered)


def ask(site, path, body=None):
    return asyncio.run(request(site, path, body))


async def flat_out(site, seconds, *, path=None, clients=6):
    """Each client sends its next turn when the last is answered. Returns turns a second, and the outcomes."""
    source, outcomes, started = turns(), [], time.perf_counter()

    async def client():
        while time.perf_counter() < started + seconds:
            own_path, body = next(source)
            outcomes.append(await request(site, path or own_path, body))

    await asyncio.gather(*(client() for _ in range(clients)))
    assert {one.status for one in outcomes} == {200}, site.log.read_text()[-2000:]
    return len(outcomes) / (time.perf_counter() - started), outcomes


async def at_a_rate(site, rate, seconds, source, *, patience):
    """Whether or not the earlier ones have been answered."""
    started, sent = time.perf_counter(), []
    for number in range(int(rate * seconds)):
        await asyncio.sleep(started + number / rate - time.perf_counter())
        sent.append(asyncio.create_task(request(site, *next(source), patience=patience)))
    return await asyncio.gather(*sent)


@contextmanager
def empty_site(root=ROOT):
    """Of the source in that folder. The conversations are old, so no observation is let go stale."""
    with TemporaryDirectory() as folder, Site(folder, root=root, PYTHONPATH=str(root)) as site:
        site.manage("migrate")
        site.ask("DeskSettings(pk=1, claim_hours=10**6, policy_hours=10**6).save()")
        site.key = site.manage("add_key", "Load", "--scopes", "conversations").stdout.strip()
        yield site
