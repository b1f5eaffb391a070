"""Small clients for the console's HTTP API."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from typing import Any, Self
from urllib.parse import quote

import httpx

from guards.assistants.calls import (
    LOST_CONNECTION,
    Answer,
    Call,
    ConsoleError,
    answer_from,
    as_console_errors,
    body_of,
    connection_options,
)
from guards.contracts import LAST_RESORT

__all__ = ["Answer", "AsyncClient", "Client", "ConsoleError"]


class Client:
    """Threads may share one. `timeout` bounds each call as a whole, in seconds."""

    def __init__(self, url: str, key: str, *, timeout: float = 5, fallback: str = LAST_RESORT) -> None:
        self._http = httpx.Client(**connection_options(url, key))
        self._timeout, self._fallback = timeout, fallback

    def turn(
        self,
        conversation: str,
        reply: str,
        *,
        account: str | None = None,
        events: Sequence[Mapping[str, Any]] = (),
        can_retry: bool = True,
        mode: str | None = None,
    ) -> Answer:
        """Fails closed: whatever goes wrong, the answer is `replace`, and never the unchecked reply."""
        body = {"reply": reply, "account": account, "events": list(events), "can_retry": can_retry, "mode": mode}
        try:
            return answer_from(self._post(conversation, "turns", body), self._fallback)
        except ConsoleError as error:
            return answer_from(error, self._fallback)

    def tool(self, conversation: str, name: str, *, account: str, **arguments: Any) -> Any:
        """The receipt. Raises `ConsoleError`."""
        body = {"account": account, "arguments": arguments}
        return self._post(conversation, f"tools/{quote(name, safe='')}", body)

    def confirm(self, conversation: str, draft_tag: str, *, confirmed: bool) -> Any:
        """Record the customer's answer to a read-back. Raises `ConsoleError`."""
        return self._post(conversation, "confirmations", {"draft_tag": draft_tag, "confirmed": confirmed})

    def within(self, seconds: float) -> Self:
        """The same connections, with a timeout no longer than this."""
        hurried = copy(self)
        hurried._timeout = min(self._timeout or seconds, seconds)
        return hurried

    def close(self) -> None:
        self._http.close()

    def _post(self, conversation: str, route: str, body: Mapping[str, Any]) -> Any:
        call = Call(conversation, route, body, timeout=self._timeout)
        # httpx bounds each step of a call, and not their sum. So another thread makes it, and can be left behind.
        sender = ThreadPoolExecutor(1)
        try:
            with as_console_errors():
                return body_of(sender.submit(self._send, call).result(call.seconds_left))
        finally:
            sender.shutdown(wait=False)

    def _send(self, call: Call) -> httpx.Response:
        try:
            return self._http.post(**call.arguments())
        except LOST_CONNECTION:
            return self._http.post(**call.arguments())


class AsyncClient:
    """As `Client`, for one event loop."""

    def __init__(self, url: str, key: str, *, timeout: float = 5, fallback: str = LAST_RESORT) -> None:
        self._http = httpx.AsyncClient(**connection_options(url, key))
        self._timeout, self._fallback = timeout, fallback

    async def turn(
        self,
        conversation: str,
        reply: str,
        *,
        account: str | None = None,
        events: Sequence[Mapping[str, Any]] = (),
        can_retry: bool = True,
        mode: str | None = None,
    ) -> Answer:
        """Fails closed: whatever goes wrong, the answer is `replace`, and never the unchecked reply."""
        body = {"reply": reply, "account": account, "events": list(events), "can_retry": can_retry, "mode": mode}
        try:
            return answer_from(await self._post(conversation, "turns", body), self._fallback)
        except ConsoleError as error:
            return answer_from(error, self._fallback)

    async def tool(self, conversation: str, name: str, *, account: str, **arguments: Any) -> Any:
        """The receipt. Raises `ConsoleError`."""
        body = {"account": account, "arguments": arguments}
        return await self._post(conversation, f"tools/{quote(name, safe='')}", body)

    async def confirm(self, conversation: str, draft_tag: str, *, confirmed: bool) -> Any:
        """Record the customer's answer to a read-back. Raises `ConsoleError`."""
        return await self._post(conversation, "confirmations", {"draft_tag": draft_tag, "confirmed": confirmed})

    async def close(self) -> None:
        await self._http.aclose()

    async def _post(self, conversation: str, route: str, body: Mapping[str, Any]) -> Any:
        call = Call(conversation, route, body, timeout=self._timeout)
        with as_console_errors():
            return body_of(await asyncio.wait_for(self._send(call), call.seconds_left))

    async def _send(self, call: Call) -> httpx.Response:
        try:
            return await self._http.post(**call.arguments())
        except LOST_CONNECTION:
            return await self._http.post(**call.arguments())
