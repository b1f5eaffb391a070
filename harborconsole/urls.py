from django.urls import include, path

from harborconsole.operations.metrics import metrics
from harborconsole.operations.outages import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("metrics", metrics, name="metrics"),
    path("api/v1/", include("harborconsole.api.urls")),
    path("", include("harborconsole.console.urls")),
]
