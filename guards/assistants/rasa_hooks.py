"""Copy this file into a Rasa assistant as `hooks.py`, and set HARBOR_URL and HARBOR_API_KEY.

Rasa's loader skips functions that a `hooks.py` merely imports, so they are written out here.
"""

import os
from typing import Any

from rasa.mantle.hooks import (
    RetryModel,
    modify_incoming_message,
    modify_model_response,
    modify_outgoing_text,
    modify_tool_result,
)

from guards.assistants import Client
from guards.assistants.rasa import RasaGuard

guard = RasaGuard(Client(os.environ["HARBOR_URL"], os.environ["HARBOR_API_KEY"]))


@modify_incoming_message()
async def note_message(payload: Any) -> Any:
    guard.heard(payload.sender_id, payload.text)
    return payload


@modify_tool_result()
async def note_result(payload: Any) -> Any:
    guard.returned(payload.sender_id, payload.tool_name, payload.arguments, payload.value, is_error=payload.is_error)
    return payload


@modify_model_response()
async def check_model_reply(payload: Any) -> Any:
    if not payload.text:
        return payload
    answer = await guard.model_reply(payload.sender_id, payload.text)
    if answer.action == "retry":
        raise RetryModel(answer.feedback)
    return payload.model_copy(update={"text": answer.text})


@modify_outgoing_text()
async def check_outgoing_text(payload: Any) -> Any:
    return payload.model_copy(update={"text": await guard.outgoing(payload.sender_id, payload.text)})
