"""Files that came after a report was filed, and did not reach it."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from harborconsole.console.pages import Request, page, report, show
from harborconsole.intake import uploads
from harborconsole.intake.late_files import stranded_files
from harborconsole.intake.models import Draft, Upload
from harborconsole.staff.permissions import Can


@page(Can.VIEW)
def stranded(request: Request) -> HttpResponse:
    return show(request, "drafts/stranded.html", {"files": stranded_files()})


@page(Can.WORK)
@require_POST
def move_file(request: Request, file_id: str, number: str) -> HttpResponse:
    upload, draft = get_object_or_404(Upload, file_id=file_id), get_object_or_404(Draft, number=number)
    report(
        request,
        lambda: uploads.move(upload=upload, to=draft, by=request.user, now=timezone.now()),
        f"{upload} is now with {draft}.",
    )
    return redirect("stranded")
