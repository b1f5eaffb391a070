"""For a WSGI server. Here a call through the gateway holds its process, which under `asgi.py` it does not."""

import os
from functools import cache
from typing import Any

from a2wsgi import ASGIMiddleware
from django.core.wsgi import get_wsgi_application

from guards import load_model

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "harborconsole.settings")
django_application = get_wsgi_application()
# Without its model the guard cannot check anything, so the server must not start.
load_model()

from harborconsole import protocols  # noqa: E402 - it needs Django's models


@cache
def _protocols() -> Any:
    """Made at the first call, since its thread would not survive a fork."""
    return ASGIMiddleware(protocols.application)  # type: ignore[arg-type]


def application(environ: dict[str, Any], start_response: Any) -> Any:
    served_by = _protocols() if protocols.serves(environ["PATH_INFO"]) else django_application
    return served_by(environ, start_response)
