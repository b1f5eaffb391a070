"""Read a request: its body up to a limit, and then its hang-up."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from harborconsole.core.errors import TooLargeError
from harborconsole.operations.waiting import Waiting
from harborconsole.serving.problems import problem_of

# The largest upload, and its form.
_MOST_CHUNKED_MB = 26


async def body_of(request: Request, *, most_mb: int) -> bytes:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > most_mb * 2**20:
            raise TooLargeError("body", f"Larger than {most_mb} MB.")
    return bytes(content)


@contextmanager
def noticing_a_hang_up(request: Request, waiting: Waiting) -> Iterator[None]:
    """Once the body has been read, the only message left is the hang-up. A WSGI server sends none."""

    async def watch() -> None:
        while "wsgi_environ" not in request.scope and not waiting.hung_up:
            waiting.hung_up = (await request.receive())["type"] == "http.disconnect"

    watching = asyncio.create_task(watch())
    try:
        yield
    finally:
        watching.cancel()


def with_content_length(application: ASGIApp) -> ASGIApp:
    """Django takes a body that comes in chunks, with no stated length, for an empty one."""

    async def measured(scope: Scope, receive: Receive, send: Send) -> None:
        if b"transfer-encoding" not in dict(scope.get("headers", ())):
            return await application(scope, receive, send)
        try:
            body = await body_of(Request(scope, receive), most_mb=_MOST_CHUNKED_MB)
        except TooLargeError as error:
            return await problem_of(error).response()(scope, receive, send)

        async def whole() -> Message:
            return {"type": "http.request", "body": body}

        return await application(
            {**scope, "headers": [*scope["headers"], (b"content-length", b"%d" % len(body))]}, whole, send
        )

    return measured
