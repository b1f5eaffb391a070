import asyncio
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

from guards import LAST_RESORT
from guards.assistants import AsyncClient, Client, ConsoleError
from guards.assistants.rasa import RasaGuard
from tests.support.servers import http_server

ALLOWED = {"action": "allow", "text": "Hello.", "feedback": None, "findings": []}


def with_async_client(url, method, *arguments, timeout=30, **named):
    async def call():
        client = AsyncClient(url, "key", timeout=timeout)
        try:
            return await getattr(client, method)(*arguments, **named)
        finally:
            await client.close()

    return asyncio.run(call())


def with_client(url, method, *arguments, timeout=30, **named):
    return getattr(Client(url, "key", timeout=timeout), method)(*arguments, **named)


@contextmanager
def dripping_server():
    """It never pauses for long, and never finishes."""
    stop = threading.Event()

    def drip():
        with listener.accept()[0] as connection, suppress(ConnectionError):
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n")
            while not stop.wait(0.02):
                connection.sendall(b" ")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        stop.set()


@pytest.mark.parametrize("call", [with_client, with_async_client])
def test_the_timeout_bounds_the_whole_call(call):
    with dripping_server() as url:
        answer = call(url, "turn", "c1", "Hello.", timeout=0.5)

    assert (answer.action, answer.text, "Timeout" in answer.error) == ("replace", LAST_RESORT, True)


@pytest.mark.parametrize("call", [with_client, with_async_client])
def test_a_call_tells_its_time_and_is_sent_again_with_its_key_if_the_connection_drops(call):
    answers = iter([None, (200, ALLOWED), (422, {"detail": "account: unknown"})])
    with http_server(lambda _: next(answers)) as console:
        assert call(console.url, "turn", "c/1", "Hello.").text == "Hello."
        with pytest.raises(ConsoleError, match="account: unknown"):
            call(console.url, "tool", "c1", "get_policy_status", account="A")

    first, second, _ = (request.headers for request in console.requests)
    assert first["Idempotency-Key"] == second["Idempotency-Key"]
    assert float(second["X-Harbor-Timeout"]) <= float(first["X-Harbor-Timeout"]) < 30


def test_threads_that_share_a_client_do_not_wait_for_each_others_connections():
    all_there, turns = threading.Barrier(120, timeout=60), range(120)

    def answer(_):
        all_there.wait()
        return 200, ALLOWED

    with http_server(answer) as console, ThreadPoolExecutor(len(turns)) as pool:
        client = Client(console.url, "key", timeout=90)
        assert set(pool.map(lambda number: client.turn(f"c{number}", "Hello.").action, turns)) == {"allow"}


def test_rasa_sends_unanswered_events_again_under_the_same_ids():
    answers = iter([(503, {}), (200, ALLOWED)])
    with http_server(lambda _: next(answers)) as console:
        guard = RasaGuard(Client(console.url, "key"), seconds=30)
        for _ in range(2):
            guard.heard("c1", "Hi")
            asyncio.run(guard.model_reply("c1", "Hello."))

    first, second = ([event["id"] for event in json.loads(request.body)["events"]] for request in console.requests)
    assert (second[:1], len(set(second))) == (first, 2)
