"""Chat Completions."""

from collections.abc import Iterator
from typing import Any

from harborconsole.core.errors import RefusedError
from harborconsole.gateway.dialects import Cleaning, Dialect, Instead, Json, only, server_sent

_ENVELOPE = ("id", "object", "created", "model", "service_tier", "system_fingerprint", "usage")
# Gemini's servers refuse a history whose calls have lost the signature in `extra_content`.
_CALL = ("id", "type", "function", "custom", "extra_content")


class Chat(Dialect):
    path = "chat/completions"

    def history(self, request: Json) -> list[Any]:
        if request.get("audio") or request.get("modalities") not in (None, [], ["text"]):
            raise RefusedError("modalities", "Audio output cannot be guarded. Ask for text, and speak that.")
        if not isinstance(messages := request.get("messages"), list):
            raise RefusedError("messages", "Must be a list of messages.")
        return messages

    def with_history(self, request: Json, history: list[Any]) -> Json:
        return request | {"messages": history}

    def candidates(self, answer: Json) -> list[list[Json]]:
        if any(choice["message"].get("audio") for choice in answer["choices"]):
            raise TypeError("audio")
        return [[{"content": None} | choice["message"] | {"role": "assistant"}] for choice in answer["choices"]]

    def cleaned(self, answer: Json, cleaning: Cleaning) -> Json:
        pairs = enumerate(zip(answer["choices"], cleaning.insteads, strict=True))
        return only(answer, _ENVELOPE) | {
            "choices": [_choice(index, choice, instead, cleaning) for index, (choice, instead) in pairs]
        }

    def stream(self, answer: Json, request: Json) -> Iterator[str]:
        envelope = {name: value for name, value in answer.items() if name != "usage"}
        envelope["object"] = "chat.completion.chunk"
        for index, choice in enumerate(answer["choices"]):
            delta = choice["message"] | {"role": "assistant"}
            if delta.get("tool_calls"):
                delta["tool_calls"] = [call | {"index": place} for place, call in enumerate(delta["tool_calls"])]
            opening = {"index": index, "delta": delta, "logprobs": choice.get("logprobs"), "finish_reason": None}
            closing: Json = {"index": index, "delta": {}, "finish_reason": choice.get("finish_reason") or "stop"}
            yield from (server_sent(envelope | {"choices": [one]}) for one in (opening, closing))
        if isinstance(options := request.get("stream_options"), dict) and options.get("include_usage"):
            yield server_sent(envelope | {"choices": [], "usage": answer.get("usage")})
        yield "data: [DONE]\n\n"

    def stream_error(self, body: Json) -> str:
        return server_sent(only(body, ["error"]))


def _choice(index: int, choice: Json, instead: Instead | None, cleaning: Cleaning) -> Json:
    given = choice["message"]
    words = _words(given) if instead is None else {"content": instead.text or None, "refusal": instead.refusal or None}
    message = {"role": "assistant", **words}
    if calls := [kept for call in given.get("tool_calls") or () if (kept := _call(call, instead, cleaning))]:
        message["tool_calls"] = calls
    if given.get("function_call") and (kept := _call({"function": given["function_call"]}, instead, cleaning)):
        message["function_call"] = kept["function"]
    ending = "tool_calls" if calls else "function_call" if "function_call" in message else "stop"
    finish_reason = choice.get("finish_reason") if instead is None else ending
    return {"index": index, "message": message, "logprobs": None, "finish_reason": finish_reason}


def _words(message: Json) -> Json:
    content = message.get("content")
    # Some servers send their reasoning as a part of the content.
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content if part.get("type") == "text")
    return {"content": content, "refusal": message.get("refusal")}


def _call(call: Json, instead: Instead | None, cleaning: Cleaning) -> Json | None:
    name = (call.get("function") or call.get("custom") or {}).get("name", "")
    if instead is None or not cleaning.is_answer(name):
        return only(call, _CALL)
    if not instead.arguments:
        return None
    return only(call, ("id", "extra_content")) | {
        "type": "function",
        "function": {"name": name, "arguments": instead.arguments},
    }
