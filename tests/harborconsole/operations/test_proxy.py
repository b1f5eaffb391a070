"""The console behind a real nginx, over TLS, as the manual sets it up."""

import asyncio
import re
from threading import Event
from types import SimpleNamespace

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.api import ACCOUNT
from tests.support.files import JPEG
from tests.support.model import Says
from tests.support.nginx import documented_block, nginx
from tests.support.people import PASSWORD
from tests.support.servers import http_server
from tests.support.site import Site, free_port


@pytest.fixture(scope="module", params=["start_web", "start_gunicorn"])
def console(request, tmp_path_factory, demo_backup):
    port, may_answer = free_port(), Event()
    with (
        http_server(lambda _: may_answer.wait(60) and (200, Says("Hello there.").chat())) as model,
        Site(
            tmp_path_factory.mktemp("proxied"),
            HARBOR_HTTPS="true",
            HARBOR_PUBLIC_URL=f"https://127.0.0.1:{port}",
            HARBOR_MODEL_URL=f"{model.url}/v1",
            HARBOR_PASSWORD=PASSWORD,
        ) as site,
    ):
        site.manage("restore", demo_backup)
        site.manage("add_person", "nia", "--role", "owner")
        key = site.manage("add_key", "Assistant", "--scopes", "conversations").stdout.strip()
        getattr(site, request.param)(workers=1)
        yield SimpleNamespace(
            url=site.env["HARBOR_PUBLIC_URL"],
            behind=lambda block, folder: nginx(block, port=port, site=site, folder=folder),
            headers={"Authorization": f"Bearer {key}", "X-Harbor-Account": ACCOUNT},
            may_answer=may_answer,
        )


@pytest.fixture
def tls(console, tmp_path):
    with console.behind(documented_block(), tmp_path) as tls:
        yield tls


def sign_in(console, tls, *, source, password=PASSWORD, claims_to_be="192.0.2.1"):
    transport = httpx.HTTPTransport(verify=tls, local_address=source)
    headers = {"Origin": console.url, "X-Forwarded-For": claims_to_be}
    with httpx.Client(base_url=console.url, transport=transport, headers=headers, timeout=60) as browser:
        token = browser.get("/sign-in/").cookies["csrftoken"]
        form = {"username": "nia", "password": password, "csrfmiddlewaretoken": token}
        return browser.post("/sign-in/", data=form, follow_redirects=True)


def test_one_clients_typos_lock_out_that_client_alone_whoever_it_claims_to_be(console, tls):
    for number in range(5):
        sign_in(console, tls, source="127.0.0.2", password="wrong", claims_to_be=f"192.0.2.{number + 10}")

    assert sign_in(console, tls, source="127.0.0.2").status_code == 429
    assert "<h1>Overview</h1>" in sign_in(console, tls, source="127.0.0.3").text


def test_signing_in_works_with_nginxs_default_host_too(console, tmp_path):
    block, removed = re.subn(r"proxy_set_header Host .*", "", documented_block())
    with console.behind(block, tmp_path) as tls:
        assert removed == 1
        assert "<h1>Overview</h1>" in sign_in(console, tls, source="127.0.0.4").text


def test_the_gateways_stream_arrives_while_the_model_still_thinks(console, tls):
    asked = {"model": "m", "stream": True, "messages": [{"role": "user", "content": "Hi"}]}
    url = f"{console.url}/v1/chat/completions"
    with httpx.stream("POST", url, json=asked, headers=console.headers, verify=tls, timeout=30) as stream:
        lines = stream.iter_lines()
        assert next(lines) == ": waiting for the model"
        console.may_answer.set()
        assert "Hello there." in "".join(lines)


def test_mcp_calls_a_tool(console, tls):
    async def look_up():
        async with (
            httpx2.AsyncClient(headers=console.headers, verify=tls, timeout=60) as http,
            Client(streamable_http_client(f"{console.url}/mcp", http_client=http)) as client,
        ):
            return await client.call_tool("get_claim_status", {"claim_number": "CLM-24-0913"})

    assert asyncio.run(look_up()).structured_content["status"] == "answered"


def test_a_file_of_the_largest_size_gets_through(console, tls):
    sent = httpx.post(
        f"{console.url}/api/v1/conversations/large/uploads",
        data={"account": ACCOUNT, "satisfies": "damage_photos"},
        files={"file": ("a.jpg", JPEG.ljust(25_000_000, b"\0"))},
        headers=console.headers,
        verify=tls,
        timeout=60,
    )

    assert sent.json()["state"] == "processing"
