"""Signing in, and a person's own preferences."""

from ipaddress import ip_address
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from harborconsole.console.pages import Request, page, posted, show, status_of, time_zones
from harborconsole.staff.models import Role, User
from harborconsole.staff.permissions import Can

_DEMO_ROLES = {
    Role.OPERATOR: "Work the queues: see what was blocked, and route it.",
    Role.DESIGNER: "Preview replies, edit responses, and try it as a customer.",
    Role.OWNER: "Record decisions, resolve conflicts, and release changes.",
    Role.AUDITOR: "Read everything, change nothing, and see who opened what.",
}


def offers_one_click(request: HttpRequest) -> bool:
    # Behind a proxy, every request comes from loopback.
    proxied = any(header in request.headers for header in ("X-Forwarded-For", "Forwarded", "X-Real-Ip"))
    return settings.DEMO and not proxied and ip_address(request.META["REMOTE_ADDR"]).is_loopback


def _demo_roles() -> list[tuple[Role, str]]:
    """A demo that an earlier release seeded has nobody in the newer roles."""
    names = set(User.objects.filter(is_active=True).values_list("username", flat=True))
    return [(role, does) for role, does in _DEMO_ROLES.items() if f"demo-{role}" in names]


class SignIn(LoginView):
    template_name = "sign_in/page.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, roles=_demo_roles() if offers_one_click(self.request) else ())


@require_POST
def demo_sign_in(request: HttpRequest, role: str) -> HttpResponse:
    if not offers_one_click(request):
        raise Http404
    login(
        request,
        get_object_or_404(User, username=f"demo-{role}", is_active=True),
        "django.contrib.auth.backends.ModelBackend",
    )
    wanted = request.POST.get("next", "")
    return redirect(wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "overview")


class PreferencesForm(forms.ModelForm[User]):
    time_zone = forms.ChoiceField(
        required=False, choices=lambda: [("", "The browser's own"), *((zone, zone) for zone in sorted(time_zones()))]
    )

    class Meta:
        model = User
        fields = ["time_zone", "shortcuts"]


@page(Can.VIEW, posts_need=Can.VIEW)
def preferences(request: Request) -> HttpResponse:
    form = PreferencesForm(posted(request, "preferences"), instance=request.user)
    password = PasswordChangeForm(request.user, posted(request, "password"))
    password.fields["old_password"].widget.attrs.pop("autofocus")
    password.fields["new_password1"].help_text = "At least 12 characters."
    for one in (form, password):
        if one.is_valid():
            update_session_auth_hash(request, one.save())
            messages.success(request, "Saved.")
            return redirect("preferences")
    return show(
        request, "sign_in/preferences.html", {"form": form, "password": password}, status=status_of(form, password)
    )
