from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI

from harborconsole.api import billing, conversations, files, records, reviews, transcripts
from harborconsole.api.base import StrictJson, answer_refusals

api = NinjaAPI(title="Harbor Console", version="1", docs_url=None, parser=StrictJson(), urls_namespace="api")
answer_refusals(api)
# A conversation's id may hold slashes, so the route that ends in one comes last.
for resource in (conversations, files, records, billing, reviews, transcripts):
    api.add_router("", resource.router, tags=[resource.__name__.rpartition(".")[2]])


@csrf_exempt
def no_such_route(_request: HttpRequest) -> HttpResponse:
    return JsonResponse({"detail": "path: There is no such route. /api/v1/openapi.json lists them."}, status=404)


urlpatterns = [path("", api.urls), re_path("", no_such_route)]
