"""The console, and beside it a view that only inserts one row: the load benchmark's baseline."""

from importlib import import_module

from django.http import JsonResponse
from django.urls import path
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt


@csrf_exempt
def insert_one_row(request):
    from harborconsole.audit.models import Event

    Event.objects.create(
        at=timezone.now(), action="bare", subject="bare", by="benchmark", summary=request.body.decode()
    )
    return JsonResponse({"action": "allow"})


def _with_the_view(application):
    from harborconsole.urls import urlpatterns

    urlpatterns.insert(0, path("bare", insert_one_row))
    return application


def asgi():
    return _with_the_view(import_module("harborconsole.asgi").application)


def wsgi():
    return _with_the_view(import_module("harborconsole.wsgi").application)
