"""Wrap any "ask the model" function in the retry and fallback loop."""

import asyncio
import logging
from collections.abc import AsyncIterable, Awaitable, Callable
from datetime import UTC, datetime
from typing import Any

from guards.assistants.histories import exchange, without_reply
from guards.assistants.replies import reply_text
from guards.checking import check
from guards.findings import Verdict
from guards.reading.learned import load_model
from guards.retrying import RETRIES, next_action, unchecked
from guards.rulebook import Rulebook
from guards.transcripts import evidence_from

logger = logging.getLogger(__name__)

Clock = Callable[[], datetime]


def _now() -> datetime:
    return datetime.now(UTC)


class _Attempts:
    """The attempts at one answer. They work on a copy, so a blocked reply never enters the caller's history."""

    def __init__(self, history: list[Any], rulebook: Rulebook | None, retries: int, clock: Clock) -> None:
        self.messages = list(history)
        self._history, self._rulebook, self._retries, self._clock = history, rulebook, retries, clock
        self._handed_over = len(history)

    def settle(self, returned: Any) -> str | None:
        """What to send, or None to ask again."""
        reply, appended = reply_text(returned), self.messages[self._handed_over :]
        verdict = self._judge(reply, [*self._history, *appended])
        if verdict.allowed and reply.strip():
            self._history += appended
            return reply
        self.messages[self._handed_over :] = kept = without_reply(appended, reply)
        self._history += kept
        # An empty reply breaks no rule, but leaves the customer with nothing.
        if self._retries <= 0 or next_action(verdict, retries_left=self._retries) == "replace":
            return verdict.fallback
        self._retries -= 1
        if verdict.feedback:
            self.messages += exchange(self._history, reply, verdict.feedback)
        self._handed_over = len(self.messages)
        return None

    def _judge(self, reply: str, messages: list[Any]) -> Verdict:
        try:
            return check(reply, evidence_from(messages), now=self._clock(), rulebook=self._rulebook)
        except Exception:
            logger.exception("The guard failed, so the reply was replaced")
            return unchecked(reply)


def guarded(
    ask: Callable[[list[Any]], Any],
    *,
    rulebook: Rulebook | None = None,
    retries: int = RETRIES,
    clock: Clock = _now,
) -> Callable[[list[Any]], str]:
    """`ask` takes messages in any supported format, may append tool calls and results to them, and returns the reply.

    The reply may be text, an SDK's message or response, or a stream, which is held back until all of it has been
    checked. The wrapper returns the text to send, and leaves it to the caller to append that.
    """
    load_model()

    def answer(messages: list[Any]) -> str:
        attempts = _Attempts(messages, rulebook, retries, clock)
        while (text := attempts.settle(ask(attempts.messages))) is None:
            pass
        return text

    return answer


def guarded_async(
    ask: Callable[[list[Any]], Awaitable[Any] | AsyncIterable[Any]],
    *,
    rulebook: Rulebook | None = None,
    retries: int = RETRIES,
    clock: Clock = _now,
) -> Callable[[list[Any]], Awaitable[str]]:
    """As `guarded`, for a coroutine or an async generator. The check runs in a thread."""
    load_model()

    async def whole_reply(messages: list[Any]) -> Any:
        asked = ask(messages)
        reply = await asked if isinstance(asked, Awaitable) else asked
        return [piece async for piece in reply] if isinstance(reply, AsyncIterable) else reply

    async def answer(messages: list[Any]) -> str:
        attempts = _Attempts(messages, rulebook, retries, clock)
        while (text := await asyncio.to_thread(attempts.settle, await whole_reply(attempts.messages))) is None:
            pass
        return text

    return answer
