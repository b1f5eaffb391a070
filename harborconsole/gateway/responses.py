"""Responses."""

import secrets
from collections.abc import Iterator
from typing import Any

from harborconsole.core.errors import RefusedError
from harborconsole.gateway.dialects import Cleaning, Dialect, Instead, Json, only, server_sent

_KEPT_ELSEWHERE = "The gateway checks a reply against the request's own history, so send all of it as `input`."
_UNGUARDABLE = {
    "previous_response_id": _KEPT_ELSEWHERE,
    "conversation": _KEPT_ELSEWHERE,
    "background": "A reply that is fetched later would pass the gateway by.",
    "audio": "Audio output cannot be guarded. Ask for text, and speak that.",
}
_ENVELOPE = """object created_at completed_at model status error incomplete_details usage service_tier instructions
    metadata tools tool_choice parallel_tool_calls temperature top_p max_output_tokens text truncation store""".split()
_CALLS = ("function_call", "custom_tool_call")
# For each item or part that holds text: the text's field, and the stem of its events' names.
_STREAMED = {
    "output_text": ("text", "response.output_text"),
    "refusal": ("refusal", "response.refusal"),
    "function_call": ("arguments", "response.function_call_arguments"),
    "custom_tool_call": ("input", "response.custom_tool_call_input"),
}


class Responses(Dialect):
    path = "responses"

    def history(self, request: Json) -> list[Any]:
        for name, why in _UNGUARDABLE.items():
            if request.get(name):
                raise RefusedError(name, why)
        given = request.get("input", [])
        if not isinstance(given, str | list):
            raise RefusedError("input", "Must be text or a list of items.")
        return [{"role": "user", "content": given}] if isinstance(given, str) else given

    def with_history(self, request: Json, history: list[Any]) -> Json:
        return request | {"input": history}

    def candidates(self, answer: Json) -> list[list[Json]]:
        return [[item | {"role": "assistant"} if item["type"] == "message" else item for item in answer["output"]]]

    def cleaned(self, answer: Json, cleaning: Cleaning) -> Json:
        (instead,) = cleaning.insteads
        output = [kept for item in answer["output"] if (kept := _item(item, instead, cleaning))]
        if instead and instead.text:
            output.append(_message([_text(instead.text)]))
        elif instead and instead.refusal:
            output.append(_message([{"type": "refusal", "refusal": instead.refusal}]))
        finished = {"status": "completed", "incomplete_details": None, "error": None} if instead else {}
        # Under the server's own id lies the blocked reply.
        return only(answer, _ENVELOPE) | finished | {"id": _new_id("resp"), "output": output}

    def stream(self, answer: Json, request: Json) -> Iterator[str]:
        for number, (kind, fields) in enumerate(_events(answer)):
            yield server_sent({"type": kind, "sequence_number": number, **fields}, kind)

    def stream_error(self, body: Json) -> str:
        error = only(body["error"], ("code", "message", "param"))
        return server_sent({"type": "error", "sequence_number": 0, **error, "error": body["error"]}, "error")


def _new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(24)}"


def _text(text: str) -> Json:
    return {"type": "output_text", "text": text, "annotations": []}


def _message(parts: list[Json]) -> Json:
    return {"type": "message", "id": _new_id("msg"), "role": "assistant", "status": "completed", "content": parts}


def _item(item: Json, instead: Instead | None, cleaning: Cleaning) -> Json | None:
    """OpenAI refuses an item under its own id once the reasoning before it is gone, so each gets a new one."""
    if item["type"] == "message":
        parts = [
            _text(part["text"]) if part["type"] == "output_text" else only(part, ("type", "refusal"))
            for part in item["content"]
            if part["type"] in _STREAMED
        ]
        return _message(parts) if instead is None else None
    if item["type"] not in _CALLS:
        return None if item["type"].startswith("reasoning") else item
    call = only(item, ("type", "call_id", "name", "namespace", "arguments", "input", "status"))
    if instead and cleaning.is_answer(item["name"]):
        if not instead.arguments:
            return None
        call = only(item, ("call_id", "name")) | {"type": "function_call", "arguments": instead.arguments}
    return call | {"id": _new_id("fc" if call["type"] == "function_call" else "ctc")}


def _events(answer: Json) -> Iterator[tuple[str, Json]]:
    begun: Json = {
        "response": only(answer, ["id", *_ENVELOPE]) | {"status": "in_progress", "output": [], "usage": None}
    }
    yield from (("response.created", begun), ("response.in_progress", begun))
    for index, item in enumerate(answer["output"]):
        place = {"item_id": item.get("id"), "output_index": index}
        empty = item | {"content": []} if item["type"] == "message" else _emptied(item)
        yield "response.output_item.added", {"output_index": index, "item": empty}
        yield from _text_events(item, place)
        for position, part in enumerate(item["content"] if item["type"] == "message" else ()):
            part_place = place | {"content_index": position}
            yield "response.content_part.added", part_place | {"part": _emptied(part)}
            yield from _text_events(part, part_place | {"logprobs": part.get("logprobs") or []})
            yield "response.content_part.done", part_place | {"part": part}
        yield "response.output_item.done", {"output_index": index, "item": item}
    ending = answer["status"] if answer.get("status") in ("incomplete", "failed") else "completed"
    yield f"response.{ending}", {"response": answer}


def _emptied(holder: Json) -> Json:
    return holder | {_STREAMED[holder["type"]][0]: ""} if holder["type"] in _STREAMED else holder


def _text_events(holder: Json, place: Json) -> Iterator[tuple[str, Json]]:
    if holder["type"] in _STREAMED:
        field, stem = _STREAMED[holder["type"]]
        yield f"{stem}.delta", place | {"delta": holder[field]}
        yield f"{stem}.done", place | only(holder, [field, "name"])
