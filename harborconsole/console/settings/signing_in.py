"""Whether passwords need a second factor, and how single sign-on is set up."""

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect

from harborconsole.audit.history import history_of
from harborconsole.console.pages import Request, page, posted, show, status_of
from harborconsole.console.settings.saving import in_turn, save_all
from harborconsole.console.sign_in.single_sign_on import return_address
from harborconsole.console.stale_forms import NoticesChanges
from harborconsole.staff.models import Role, SignInSettings
from harborconsole.staff.permissions import Can


class SignInSettingsForm(NoticesChanges, forms.ModelForm[SignInSettings]):
    class Meta:
        model = SignInSettings
        fields = ["requires_second_factor"]


@page(Can.ADMINISTER)
@in_turn
def signing_in(request: Request) -> HttpResponse:
    form, provider = SignInSettingsForm(posted(request), instance=SignInSettings.current()), settings.OIDC_PROVIDER
    if save_all(request, [form]):
        return redirect("signing-in")
    context = {
        "form": form,
        "history": history_of([form.instance]).reverse()[:10],
        "provider": provider,
        "groups": [(Role(role).label, groups) for role, groups in provider.groups_by_role] if provider else [],
        "return_address": return_address(request),
    }
    return show(request, "settings/signing_in.html", context, status=status_of(form))
