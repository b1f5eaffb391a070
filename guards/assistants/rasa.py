"""What `rasa_hooks.py` calls.

Rasa's hooks fail open on an error or after 500 ms, so nothing here raises or waits that long.
"""

import asyncio
import time
import uuid
from collections import defaultdict
from typing import Any

from guards.assistants.client import Answer, Client
from guards.contracts import LAST_RESORT


class RasaGuard:
    def __init__(self, client: Client, *, seconds: float = 0.4) -> None:
        self._client, self._seconds = client, seconds
        self._events: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._cleared: dict[str, str] = {}

    def heard(self, sender: str, text: str) -> None:
        self._cleared.pop(sender, None)
        self._note(sender, user=text)

    def returned(self, sender: str, tool: str, arguments: Any, value: Any, *, is_error: bool) -> None:
        self._note(sender, tool=tool, arguments=arguments, result=value, is_error=is_error)

    def _note(self, sender: str, **event: Any) -> None:
        self._events[sender].append({"id": uuid.uuid4().hex, **event})

    async def model_reply(self, sender: str, text: str) -> Answer:
        answer = await self._check(sender, text, can_retry=True)
        if answer.text:
            self._cleared[sender] = answer.text
        return answer

    async def outgoing(self, sender: str, text: str) -> str:
        """The last gate: it also checks text that no model wrote."""
        if self._cleared.pop(sender, None) == text:
            return text
        return (await self._check(sender, text, can_retry=False)).text or LAST_RESORT

    async def _check(self, sender: str, text: str, *, can_retry: bool) -> Answer:
        events, deadline = self._events.pop(sender, []), time.monotonic() + self._seconds

        def ask() -> Answer:
            return self._client.within(deadline - time.monotonic()).turn(
                sender, text, events=events, can_retry=can_retry
            )

        try:
            answer = await asyncio.wait_for(asyncio.to_thread(ask), self._seconds)
        except Exception as error:  # noqa: BLE001
            answer = Answer("replace", LAST_RESORT, error=repr(error))
        if answer.error and not answer.refused:
            # They go with the next reply. The console skips those that it has, by their ids.
            self._events[sender][:0] = events
        return answer
