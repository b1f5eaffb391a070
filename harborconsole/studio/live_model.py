"""Let the model at HARBOR_MODEL_URL play the assistant in a sandbox."""

import json
import time
from typing import Any

from django.conf import settings

from guards import MAX_REPLY_CHARACTERS, BadInputError, parse_json
from guards.transcripts import Said
from harborconsole.conversations import transcript
from harborconsole.conversations.models import Conversation, Entry, TurnAction
from harborconsole.conversations.rules import InForce
from harborconsole.conversations.tools import TOOLS, call_tool
from harborconsole.conversations.turns import Attempt, take_turn
from harborconsole.core.errors import RefusedError
from harborconsole.core.leases import Clock
from harborconsole.core.text import holds_unstorable
from harborconsole.records.models import Account, Claim, Policy
from harborconsole.studio.sandbox import account_of

MOST_REQUESTS = 10
_SHORTEST_TIMEOUT = 0.001
_INSTRUCTIONS = (
    "You are an insurer's chat assistant. Say only what a tool result supports, and offer to pass on anything else. "
    "Today is {today}. The customer's policies are {policies}, and their claims are {claims}."
)


class ModelError(RefusedError):
    def __init__(self, message: str) -> None:
        super().__init__("text", f"{message} Nothing was sent to the customer.")


def respond(*, conversation: Conversation, rules: InForce, clock: Clock) -> None:
    """Ask until the model gives a reply that the guard allows or replaces. Every call and attempt is stored."""
    account = account_of(conversation)
    history = (
        row.event if isinstance(row, Entry) else Said(row.text)
        for row in transcript.transcript_of(conversation)
        if isinstance(row, Entry) or row.text
    )
    messages = [_instructions(account, clock), *transcript.as_messages(history)]
    # One limit for all the requests, so that the page answers before its server or a proxy gives up on it.
    deadline = time.monotonic() + settings.MODEL_TIMEOUT
    for _ in range(MOST_REQUESTS):
        text, calls = _ask(messages, seconds=max(deadline - time.monotonic(), _SHORTEST_TIMEOUT))
        messages.append({"role": "assistant", "content": text or None, **({"tool_calls": calls} if calls else {})})
        if calls:
            # Its remarks before a call are never shown, so they need no check.
            messages += [_run(call, conversation, account, rules, clock) for call in calls]
            continue
        turn = take_turn(Attempt(conversation=conversation.name, reply=text, sandbox=True), rules=rules, now=clock())
        if turn.action != TurnAction.RETRY:
            return
        messages.append({"role": "user", "content": turn.feedback})
    raise ModelError(f"The model gave no reply in {MOST_REQUESTS} requests.")


def _instructions(account: Account, clock: Clock) -> dict[str, object]:
    policies = ", ".join(f"{policy} ({policy.product})" for policy in Policy.objects.filter(account=account))
    claims = ", ".join(map(str, Claim.objects.filter(account=account)))
    return {
        "role": "system",
        "content": _INSTRUCTIONS.format(today=clock().date(), policies=policies or "none", claims=claims or "none"),
    }


def _ask(messages: list[Any], *, seconds: float) -> tuple[str, list[dict[str, Any]]]:
    try:
        import openai
    except ImportError as error:
        raise ModelError("A live model needs the `model` extra, which installs the openai package.") from error
    tools: list[Any] = [
        {
            "type": "function",
            "function": {"name": name, "description": tool.__doc__, "parameters": tool.model_json_schema()},
        }
        for name, tool in TOOLS.items()
    ]
    try:
        with openai.OpenAI(
            base_url=settings.MODEL_URL, api_key=settings.MODEL_KEY, timeout=seconds, max_retries=0
        ) as client:
            message = (
                client.chat.completions.create(model=settings.MODEL_NAME, messages=messages, tools=tools)
                .choices[0]
                .message
            )
        text, calls = (
            (message.content or "").strip(),
            [call.model_dump(exclude_none=True, warnings=False) for call in message.tool_calls or ()],
        )
    except openai.APITimeoutError as error:
        raise ModelError(f"The model did not answer within {settings.MODEL_TIMEOUT:g} seconds.") from error
    except openai.OpenAIError as error:
        raise ModelError(f"The model's server failed ({type(error).__name__}).") from error
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ModelError("The model's server did not answer with a chat completion.") from error
    if not (text or calls) or len(text) > MAX_REPLY_CHARACTERS:
        raise ModelError("The model's reply was empty, or too long to check.")
    return text, calls


def _run(
    call: dict[str, Any], conversation: Conversation, account: Account, rules: InForce, clock: Clock
) -> dict[str, object]:
    """A malformed call is answered with its fault, so that the model can correct it. That answer is no evidence."""
    try:
        name, arguments = str(call["function"]["name"]), parse_json(call["function"]["arguments"])
        if holds_unstorable([name, arguments]):
            raise BadInputError("the call holds a NUL or half a character")
        result = call_tool(
            conversation=conversation.name, account=account, name=name, arguments=arguments, rules=rules, now=clock()
        )
    except (BadInputError, RefusedError, LookupError, TypeError) as error:
        result = {"error": f"The call was malformed: {error}"}
    return {"role": "tool", "tool_call_id": call.get("id", ""), "content": json.dumps(result)}
