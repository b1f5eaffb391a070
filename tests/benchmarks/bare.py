"""The console, and beside it a view that only inserts one row: the load benchmark's baseline."""

from django.http import JsonResponse
from django.urls import path
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from harborconsole.asgi import application

__all__ = ["application"]


@csrf_exempt
def insert_one_row(request):
    from harborconsole.audit.models import Event

    Event.objects.create(
        at=timezone.now(), action="bare", subject="bare", by="benchmark", summary=request.body.decode()
    )
    return JsonResponse({"action": "allow"})


def _add_route():
    from harborconsole.urls import urlpatterns

    urlpatterns.insert(0, path("bare", insert_one_row))


_add_route()
