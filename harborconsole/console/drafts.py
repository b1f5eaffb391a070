"""Drafts, and their files."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, Http404
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from harborconsole.audit.history import history_of
from harborconsole.console import lists
from harborconsole.console.access_record.recording import shows
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.core.errors import using_file_store
from harborconsole.intake import files, uploads
from harborconsole.intake.drafts import confirmed_version
from harborconsole.intake.models import Document, Draft, Scanner, Step, Submission, Upload, Version
from harborconsole.staff.permissions import Can, require

_COLUMNS = {
    "Draft": "number",
    "Account": "account__number",
    "Loss": "loss_type",
    "Date": "loss_date",
    "Summary": "loss_summary",
    "Waits on": "waits_on",
}
_FIELDS = {
    "policy_number": "Policy",
    "loss_type": "Loss type",
    "loss_date": "Loss date",
    "loss_summary": "What happened",
}


class UploadForm(forms.Form):
    satisfies = forms.ModelChoiceField(
        Document.objects.all(), to_field_name="key", empty_label=None, label="What is it?"
    )
    file = forms.FileField(allow_empty_file=True, help_text="JPEG, PNG, HEIC, WebP or PDF, up to 25 MB.")


@page(Can.VIEW)
def drafts(request: Request) -> HttpResponseBase:
    step = request.GET.get("step", "")
    rows = Draft.objects.filter(account__sandbox=False, **({"waits_on": step} if step else {})).order_by("-pk")
    if lists.wants_csv(request):
        return lists.export("drafts", rows, _COLUMNS)
    return show(
        request,
        "drafts/list.html",
        {"page": lists.page_of(request, rows.select_related("account")), "step": step, "steps": Step.choices},
    )


def steps_of(draft: Draft) -> dict[str, Any]:
    return {
        "draft": draft,
        "version": draft.versions.latest("number"),
        "confirmed": confirmed_version(draft),
        "submission": Submission.objects.filter(draft=draft).first(),
    }


@page(Can.VIEW)
def draft_page(request: Request, number: str) -> HttpResponseBase:
    draft = get_object_or_404(Draft.objects.select_related("account", "policy"), number=number, account__sandbox=False)
    shows(request, draft)
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_bound:
        require(request.user, Can.WORK)
    if submitted(form, lambda data: _add_file(draft, data, request)):
        messages.success(request, "Uploaded.")
        return redirect("draft", number)
    context, attached = steps_of(draft), list(draft.uploads.select_related("document"))
    context |= {
        "form": form,
        "uploads": attached,
        "scanning": any(upload.state == Upload.State.PROCESSING for upload in attached),
        "builtin": any(upload.scanner == Scanner.BUILTIN for upload in attached),
        "changes": list(_changes(context["confirmed"], context["version"])) if context["confirmed"] else [],
        "versions": draft.versions.prefetch_related("answers"),
        "history": history_of([draft, *attached]),
    }
    return show(request, "drafts/page.html", context, partial="live", status=status_of(form))


def _add_file(draft: Draft, data: dict[str, Any], request: Request) -> None:
    now = timezone.now()
    upload = uploads.store_file(file=data["file"], satisfies=data["satisfies"].key, account=draft.account, now=now)
    uploads.attach(upload=upload, conversation_id=draft.conversation_id, to=draft, by=request.user, now=now)


def _changes(confirmed: Version, present: Version) -> Iterator[tuple[str, str, str]]:
    before, after = _described(confirmed), _described(present)
    for key in after | before:
        old, new = before.get(key, "not there"), after.get(key, "not there")
        if old != new:
            yield key[0], old, new


def _described(version: Version) -> dict[tuple[str, str], str]:
    content = version.content
    return {
        **{(label, name): content[name] for name, label in _FIELDS.items()},
        **{(file["file"], file["file_id"]): Upload.State(file["state"]).label.lower() for file in content["files"]},
        ("Still needed", ""): ", ".join(row["requirement"] for row in content["follow_up_required"]) or "nothing",
    }


@page(Can.VIEW)
def fetch_file(request: Request, file_id: str, preview: bool = False) -> HttpResponseBase:
    """Only a clean file, and only as a download. What is shown in a page is a picture that the console drew."""
    upload = Upload.objects.filter(file_id=file_id).first()
    if upload is None or not upload.can_be_opened:
        raise Http404
    shows(request, upload)
    extension = files.EXTENSIONS[upload.content_type]
    name = "".join(filter(str.isprintable, upload.name))
    with using_file_store():
        if preview:
            response = FileResponse(upload.preview.open("rb"), content_type="image/jpeg")
        else:
            filename = name if name.lower().endswith(extension) else name + extension
            response = FileResponse(
                upload.file.open("rb"), as_attachment=True, filename=filename, content_type=upload.content_type
            )
    response["Content-Security-Policy"] = "sandbox; default-src 'none'"
    return response
