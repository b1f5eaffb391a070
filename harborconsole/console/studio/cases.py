"""Regression cases."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from guards import Rulebook
from harborconsole.console import lists
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.imports.report import MAX_FILE_BYTES
from harborconsole.staff.permissions import Can
from harborconsole.studio import cases, situations
from harborconsole.studio.models import Case
from harborconsole.studio.versions import live_rules


class CasesForm(forms.Form):
    file = forms.FileField(
        label="Import cases",
        help_text="JSON Lines, as the export gives them. A case with a known id replaces that case.",
    )

    def clean_file(self) -> bytes:
        if self.cleaned_data["file"].size > MAX_FILE_BYTES:
            raise forms.ValidationError(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB.")
        return bytes(self.cleaned_data["file"].read())


@page(Can.DESIGN)
def all_cases(request: Request) -> HttpResponse:
    form = CasesForm(posted(request), request.FILES or None)
    if submitted(
        form,
        lambda data: messages.success(
            request, f"Imported {cases.import_cases(content=data['file'], by=request.user):,} cases."
        ),
    ):
        return redirect("cases")
    shown, rulebook = lists.page_of(request, Case.objects.all()), live_rules().rulebook
    rows = [_row(case, rulebook) for case in shown.rows]
    return show(request, "studio/cases.html", {"page": shown, "rows": rows, "form": form}, status=status_of(form))


def _row(case: Case, rulebook: Rulebook) -> dict[str, Any]:
    """A case is shown by the reply that fails, if one does."""
    failure = cases.failure_of(case, rulebook)
    place = failure["place"] if failure else case.last_scored
    _, reply = situations.of_case(case, place)
    return {"case": case, "place": place, "reply": reply, "label": case.expected[place], "failure": failure}


@page(Can.DESIGN)
def export(request: Request, marked: bool = False) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        cases.export_marked() if marked else cases.export_cases(),
        content_type="application/jsonl",
        headers={"Content-Disposition": f'attachment; filename="{"marked" if marked else "cases"}.jsonl"'},
    )


@page(Can.DESIGN)
def delete(request: Request, pk: int) -> HttpResponse:
    case = Case.objects.filter(pk=pk).first()
    if case is None:
        messages.error(request, "That case has already been deleted.")
        return redirect("cases")
    if request.method != "POST":
        return show(request, "studio/delete_case.html", {"case": case, "reply": situations.of_case(case)[1]})
    cases.delete_case(case=case, by=request.user, now=timezone.now())
    messages.success(request, f"Deleted the case “{case}”.")
    return redirect("cases")
