"""Take turns to Django through a line of their own, and notice when a caller hangs up."""

from functools import partial
from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from harborconsole.core.errors import RefusedError
from harborconsole.operations.waiting import SCOPE_KEY, TIMEOUT_HEADER, Waiting
from harborconsole.serving.bodies import body_of, noticing_a_hang_up
from harborconsole.serving.lanes import Lane
from harborconsole.serving.problems import ProblemError, json_response


def is_a_turn(scope: Scope) -> bool:
    path: str = scope.get("path", "")
    return scope.get("method") == "POST" and path.startswith("/api/v1/conversations/") and path.endswith("/turns")


class Turns:
    def __init__(self, django: WSGIHandler) -> None:
        # While one thread runs the model or waits for the database, another can run Python. More only slow the pages.
        self._django, self._lane = django, Lane("turns", width=3)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._answer(Request(scope, receive))
        except ClientDisconnect:
            return
        except RefusedError as error:
            response = json_response({"detail": str(error)}, error.status)
        except ProblemError as error:
            response = json_response({"detail": error.body["detail"]}, error.status, error.headers)
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        waiting = Waiting.from_now(request.headers.get(TIMEOUT_HEADER))
        body = await body_of(request, most_mb=settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20)
        self._lane.require_room(waiting.seconds_left)
        request.scope[SCOPE_KEY] = waiting
        environ = build_environ(request.scope, BytesIO(body))  # type: ignore[arg-type]
        with noticing_a_hang_up(request, waiting):
            return await self._lane.run(partial(self._call, {**environ, "CONTENT_LENGTH": str(len(body))}))

    def _call(self, environ: dict[str, Any]) -> Response:
        # Django's answer carries its own status and headers, so `start_response` has nothing to do.
        answer: Any = self._django(environ, lambda *_: None)  # type: ignore[arg-type]
        try:
            return Response(answer.content, answer.status_code, answer.headers)
        finally:
            answer.close()
