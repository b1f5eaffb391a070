"""While the database or the file store is away, say so quickly."""

import logging

from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from harborconsole.core.errors import FileStoreError
from harborconsole.operations import disk

logger = logging.getLogger(__name__)

OUTAGES = (OperationalError, InterfaceError, FileStoreError)


def describe_outage(error: Exception) -> str:
    """Logs it too."""
    what = "The file store" if isinstance(error, FileStoreError | OSError) else "The database"
    cause = "cannot be written, as the disk is full" if disk.was_full(error) else "is not available"
    logger.error("outage", exc_info=error, extra={"fields": {"cause": f"{what} {cause}."}})
    return f"{what} {cause}. Try again shortly."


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
        return unavailable(request, error) if isinstance(error, OUTAGES) or disk.was_full(error) else None


def healthz(_request: HttpRequest) -> HttpResponse:
    if disk.is_nearly_full():
        detail = f"The disk is full: the data folder has less than {disk.LEAST_FREE_BYTES // 2**20} MB free."
        logger.error("outage", extra={"fields": {"cause": detail}})
        return JsonResponse({"detail": detail}, status=503, headers={"Retry-After": "5"})
    with connection.cursor() as cursor:
        # A table, so that a database that was never migrated is not called ready.
        cursor.execute("SELECT 1 FROM studio_version LIMIT 1")
    return JsonResponse({"status": "ok"})
