"""The whole console, for uvicorn."""

from a2wsgi import WSGIMiddleware
from starlette.types import Receive, Scope, Send

from harborconsole.wsgi import django_application

# isort: split
from harborconsole import protocols
from harborconsole.serving.bodies import with_content_length

# Django's own ASGI handler would start a thread and a database connection for every request, and would read a whole
# upload before its key is checked.
_django = with_content_length(WSGIMiddleware(django_application, workers=8))  # type: ignore[arg-type]


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    served_by = protocols.application if protocols.serves(scope.get("path", "")) else _django
    await served_by(scope, receive, send)
