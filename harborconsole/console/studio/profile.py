"""The whole profile, as TOML."""

from django.http import HttpResponse
from django.shortcuts import redirect

from harborconsole.console.forms import paragraph
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.console.studio.proposals import ProposalForm
from harborconsole.staff.permissions import Can
from harborconsole.studio import versions


class ProfileForm(ProposalForm):
    profile = paragraph("Profile", rows=24, required=False, strip=False)
    field_order = ["profile"]

    def clean_profile(self) -> str:
        return str(self.cleaned_data["profile"].replace("\r\n", "\n"))


@page(Can.DESIGN)
def profile(request: Request) -> HttpResponse:
    working = versions.working_version()
    form = ProfileForm(posted(request), initial={"profile": working.profile})
    if submitted(form, lambda data: form.propose(request, profile=data["profile"])):
        return redirect("version", versions.working_version().number)
    return show(request, "studio/profile.html", {"form": form, "working": working}, status=status_of(form))


@page(Can.DESIGN)
def export(request: Request) -> HttpResponse:
    return HttpResponse(
        versions.live_version().profile,
        content_type="application/toml; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="profile.toml"'},
    )
