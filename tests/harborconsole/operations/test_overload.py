import asyncio
import socket
import threading

import httpx
import pytest

from harborconsole.operations import disk
from harborconsole.serving.lanes import Lane
from harborconsole.serving.problems import ProblemError
from tests.support.site import Site, eventually


@pytest.mark.django_db(transaction=True)
def test_a_line_takes_a_burst_refuses_what_would_wait_too_long_and_recovers():
    lane, go = Lane("test", width=1), threading.Event()

    async def fill():
        admitted = []
        for _ in range(1000):
            try:
                lane.require_room()
            except ProblemError as error:
                go.set()
                return await asyncio.gather(*admitted), error
            admitted.append(asyncio.create_task(lane.run(lambda: go.wait(60))))
            await asyncio.sleep(0)
        go.set()
        return None

    served, refusal = asyncio.run(fill())

    assert (len(served) > 20, all(served), refusal.status, refusal.headers) == (True, True, 503, {"Retry-After": "1"})
    lane.require_room(seconds_left=0.001)


@pytest.mark.parametrize("start", [Site.start_web, Site.start_gunicorn])
def test_a_turn_whose_caller_hung_up_is_not_stored(site, start):
    site.manage("migrate")
    site.key = site.manage("add_key", "Assistant", "--scopes", "conversations").stdout.strip()
    start(site, workers=1)
    body = b'{"reply": "Hello.", "events": [{"id": "a", "user": "%b"}]}' % (b"I have 3 more things. " * 2000)
    with socket.create_connection(("127.0.0.1", site.port)) as caller:
        caller.sendall(
            b"POST /api/v1/conversations/gone/turns HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer %b\r\n"
            b"Content-Length: %d\r\n\r\n%b" % (site.key.encode(), len(body), body)
        )
        # Long enough for the request to be taken, and far shorter than a process's first turn.
        threading.Event().wait(0.02)
    eventually(lambda: '"status": 503' in site.log.read_text())

    assert site.ask("Turn.objects.count()") == "0"
    assert httpx.get(f"{site.url}/healthz").status_code == 200


@pytest.mark.django_db
def test_health_fails_when_the_disk_is_nearly_full(client, monkeypatch):
    assert client.get("/healthz").status_code == 200
    monkeypatch.setattr(disk, "LEAST_FREE_BYTES", 2**70)
    answer = client.get("/healthz")

    assert (answer.status_code, answer.json()["detail"][:16]) == (503, "The disk is full")
