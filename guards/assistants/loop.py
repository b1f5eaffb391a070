"""Wrap any "ask the model" function in the retry and fallback loop."""

import asyncio
import logging
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from guards.checking import check
from guards.contracts import LAST_RESORT
from guards.reading.learned import load_model
from guards.retrying import RETRIES, next_action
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

    def settle(self, reply: str) -> str | None:
        """What to send, or None to ask again."""
        # Tool calls and results that `ask` appended are real, and are kept.
        self._history += self.messages[self._handed_over :]
        try:
            verdict = check(reply, evidence_from(self._history), now=self._clock(), rulebook=self._rulebook)
        except Exception:
            logger.exception("The guard failed, so the reply was replaced")
            return LAST_RESORT
        if (action := next_action(verdict, retries_left=self._retries)) != "retry":
            return reply if action == "allow" else verdict.fallback
        self._retries -= 1
        self.messages += _exchange(self._history, reply, verdict.feedback)
        self._handed_over = len(self.messages)
        return None


def _exchange(history: Sequence[Any], reply: str, feedback: str) -> list[dict[str, Any]]:
    if any("parts" in message if isinstance(message, dict) else hasattr(message, "parts") for message in history):
        return [{"role": "model", "parts": [{"text": reply}]}, {"role": "user", "parts": [{"text": feedback}]}]
    return [{"role": "assistant", "content": reply}, {"role": "user", "content": feedback}]


def guarded(
    ask: Callable[[list[Any]], str | Iterable[str]],
    *,
    rulebook: Rulebook | None = None,
    retries: int = RETRIES,
    clock: Clock = _now,
) -> Callable[[list[Any]], str]:
    """`ask` takes messages in any supported format, may append tool calls and results to them, and returns the reply.

    It may return a stream of text, which is held back until all of it has been checked. The wrapper returns the text to
    send, and leaves it to the caller to append that.
    """
    load_model()

    def answer(messages: list[Any]) -> str:
        attempts = _Attempts(messages, rulebook, retries, clock)
        while (text := attempts.settle("".join(ask(attempts.messages)))) is None:
            pass
        return text

    return answer


def guarded_async(
    ask: Callable[[list[Any]], Awaitable[str | AsyncIterable[str]] | AsyncIterable[str]],
    *,
    rulebook: Rulebook | None = None,
    retries: int = RETRIES,
    clock: Clock = _now,
) -> Callable[[list[Any]], Awaitable[str]]:
    """As `guarded`, for a coroutine or an async generator. The check runs in a thread."""
    load_model()

    async def whole_reply(messages: list[Any]) -> str:
        asked = ask(messages)
        reply = await asked if isinstance(asked, Awaitable) else asked
        return reply if isinstance(reply, str) else "".join([piece async for piece in reply])

    async def answer(messages: list[Any]) -> str:
        attempts = _Attempts(messages, rulebook, retries, clock)
        while (text := await asyncio.to_thread(attempts.settle, await whole_reply(attempts.messages))) is None:
            pass
        return text

    return answer
