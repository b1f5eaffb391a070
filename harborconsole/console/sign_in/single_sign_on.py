"""To the provider, and back."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from harborconsole.console.sign_in.entering import enter
from harborconsole.core.provider_settings import Provider
from harborconsole.staff.single_sign_on import protocol
from harborconsole.staff.single_sign_on.admission import admit

_WANTED = "wanted_after_single_sign_on"


def return_address(request: HttpRequest) -> str:
    path = reverse("back-from-provider")
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def _step(view: Callable[[HttpRequest, Provider], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    @never_cache
    @require_GET
    @wraps(view)
    def with_provider(request: HttpRequest) -> HttpResponse:
        if settings.OIDC_PROVIDER is None:
            raise Http404
        try:
            return view(request, settings.OIDC_PROVIDER)
        except protocol.SignOnError as refusal:
            return render(request, "sign_in/refused.html", {"why": refusal.message}, status=refusal.status)

    return with_provider


@_step
def to_provider(request: HttpRequest, provider: Provider) -> HttpResponse:
    """A link leads here. The content policy would stop a form's redirect to another site."""
    request.session[_WANTED] = request.GET.get("next", "")
    return protocol.send_to(provider, request, back_to=return_address(request))


@_step
def back_from_provider(request: HttpRequest, provider: Provider) -> HttpResponse:
    person = admit(identity=protocol.identity_from(provider, request), provider=provider, now=timezone.now())
    return enter(request, person, wanted=request.session.pop(_WANTED, ""))
