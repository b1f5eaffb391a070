"""While the database or the file store is away, say so quickly."""

import logging

from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from harborconsole.core.errors import FileStoreError

logger = logging.getLogger(__name__)

OUTAGES = (OperationalError, InterfaceError, FileStoreError)


def describe_outage(error: Exception) -> str:
    """Logs it too."""
    logger.error("outage", exc_info=error)
    what = "The file store" if isinstance(error, FileStoreError) else "The database"
    return f"{what} is not available. Try again shortly."


def unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    detail, headers = describe_outage(error), {"Retry-After": "5"}
    if request.path.startswith(("/api/", "/healthz", "/metrics")):
        return JsonResponse({"detail": detail}, status=503, headers=headers)
    return HttpResponse(
        render_to_string("errors/plain.html", {"title": "Back in a moment", "detail": detail}),
        status=503,
        headers=headers,
    )


class OutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return unavailable(request, error) if isinstance(error, OUTAGES) else None


def healthz(_request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        # A table, so that a database that was never migrated is not called ready.
        cursor.execute("SELECT 1 FROM studio_version LIMIT 1")
    return JsonResponse({"status": "ok"})
