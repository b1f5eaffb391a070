"""The whole console, for uvicorn."""

from a2wsgi import WSGIMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from harborconsole.wsgi import django_application

# isort: split
from harborconsole import protocols
from harborconsole.serving.bodies import with_content_length
from harborconsole.serving.turns import Turns, is_a_turn


def _django(*, threads: int) -> ASGIApp:
    """Django's own ASGI handler would start a thread and a database connection for every request.

    It would also read a whole upload before its key is checked.
    """
    return with_content_length(WSGIMiddleware(django_application, workers=threads))  # type: ignore[arg-type]


# Each has threads of its own, so that a flood of turns or a hung file store holds up no page and no health check.
_turns, _api, _pages, _health = Turns(django_application), _django(threads=6), _django(threads=6), _django(threads=1)


def _served_by(scope: Scope) -> ASGIApp:
    path = scope.get("path", "")
    if protocols.serves(path):
        return protocols.application
    if path.startswith("/api/"):
        return _turns if is_a_turn(scope) else _api
    return _health if path == "/healthz" else _pages


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    await _served_by(scope)(scope, receive, send)
