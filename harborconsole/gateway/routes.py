"""The gateway's routes. While the model thinks, a call holds no thread."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial

from django.utils import timezone
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from guards import BadInputError, parse_json
from harborconsole.core.errors import RefusedError
from harborconsole.gateway.chat import Chat
from harborconsole.gateway.dialects import Dialect, Json
from harborconsole.gateway.exchanges import Exchange
from harborconsole.gateway.responses import Responses
from harborconsole.gateway.upstream import ask_model
from harborconsole.operations.waiting import TIMEOUT_HEADER, Waiting
from harborconsole.serving.bodies import body_of, noticing_a_hang_up
from harborconsole.serving.callers import CONVERSATION, Caller, caller_of
from harborconsole.serving.lanes import Lane
from harborconsole.serving.problems import json_response, problem, problem_of
from harborconsole.serving.threads import Threads
from harborconsole.studio.versions import live_rules

# A history may hold pictures.
MAX_BODY_MB = 20
# A stream starts only after this long, so that a model's error, which comes quickly, keeps its own status.
SECONDS_BEFORE_A_STREAM = 2
_SECONDS_BETWEEN_SIGNS_OF_LIFE = 1

# Apart, so that a new call goes to the model without waiting for other calls' checks.
_opening, _checking = Threads("gateway-opening", 1), Lane("gateway-checking", width=3)


async def _guarded(dialect: Dialect, request: Request) -> Response:
    # Only a new call is refused. An answer that the model has been paid for is always checked.
    _checking.require_room()
    waiting = Waiting.from_now(request.headers.get(TIMEOUT_HEADER))
    caller = await _opening.run(caller_of, request, now=timezone.now())
    body, exchange = await _opening.run(_open, dialect, await body_of(request, most_mb=MAX_BODY_MB), caller)
    answering = asyncio.create_task(_answer(dialect, exchange, request, waiting))
    if not body.get("stream"):
        return json_response(await answering, headers={CONVERSATION: exchange.conversation})
    await asyncio.wait([answering], timeout=SECONDS_BEFORE_A_STREAM)
    if answering.done():
        answering.result()
    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingResponse(_events(dialect, answering, body), headers=headers, media_type="text/event-stream")


def _open(dialect: Dialect, content: bytes, caller: Caller) -> tuple[Json, Exchange]:
    try:
        body = parse_json(content)
    except BadInputError as error:
        raise RefusedError("body", str(error)) from error
    if not isinstance(body, dict):
        raise RefusedError("body", "Must be a JSON object.")
    return body, Exchange(dialect, body, caller, live_rules())


async def _answer(dialect: Dialect, exchange: Exchange, request: Request, waiting: Waiting) -> Json:
    with noticing_a_hang_up(request, waiting):
        while True:
            answer = await ask_model(dialect.path, exchange.to_ask, may_quote=not exchange.blocked_attempts)
            if sent := await _checking.run(partial(exchange.settle, answer, waiting=waiting, now=timezone.now())):
                return sent


async def _events(dialect: Dialect, answering: asyncio.Task[Json], body: Json) -> AsyncIterator[str]:
    try:
        while not answering.done():
            yield ": waiting for the model\n\n"
            await asyncio.wait([answering], timeout=_SECONDS_BETWEEN_SIGNS_OF_LIFE)
        yield "".join(dialect.stream(answering.result(), body))
    except Exception as error:  # noqa: BLE001 - the status has been sent, so any error must go as an event
        yield dialect.stream_error(problem_of(error).body)
    finally:
        answering.cancel()


async def _models(request: Request) -> Response:
    await _opening.run(caller_of, request, now=timezone.now())
    return json_response(await ask_model("models"))


async def _unguarded(request: Request) -> Response:
    served = "POST /v1/chat/completions, POST /v1/responses and GET /v1/models"
    raise problem(404, f"The gateway cannot guard {request.method} {request.url.path[:100]}. It serves {served}.")


routes = [
    *(Route(f"/v1/{one.path}", partial(_guarded, one), methods=["POST"]) for one in (Chat(), Responses())),
    Route("/v1/models", _models),
    Route("/v1/{rest:path}", _unguarded, methods=["GET", "POST", "PUT", "PATCH", "DELETE"]),
]
