"""Signing in with a password, or with one click in the demo."""

from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from harborconsole.console.sign_in.codes import ask_for_code
from harborconsole.console.sign_in.entering import enter
from harborconsole.staff.models import Role, User
from harborconsole.staff.people import person_named
from harborconsole.staff.second_factor import has_second_factor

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


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "That name and password do not match."}

    def clean_username(self) -> str:
        """One spelling for each person, so that changing the capitals gives no further guesses at a password."""
        typed: str = self.cleaned_data["username"]
        return person.username if (person := person_named(typed)) else typed.casefold()


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "sign_in/page.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        roles = _demo_roles() if offers_one_click(self.request) else ()
        context = super().get_context_data(**context, roles=roles, has_provider=settings.OIDC_PROVIDER is not None)
        # The focus would scroll past the other ways in, which come first.
        context["form"].fields["username"].widget.attrs["autofocus"] = not (roles or context["has_provider"])
        return context

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        if has_second_factor(form.get_user()):
            return ask_for_code(self.request, form.get_user(), wanted=self.get_redirect_url())
        return super().form_valid(form)


@require_POST
def demo_sign_in(request: HttpRequest, role: str) -> HttpResponse:
    if not offers_one_click(request):
        raise Http404
    person = get_object_or_404(User, username=f"demo-{role}", is_active=True)
    return enter(request, person, wanted=request.POST.get("next", ""))
