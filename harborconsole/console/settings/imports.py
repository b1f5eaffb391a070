"""Import records and conversations."""

from typing import Any

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from harborconsole.console import lists
from harborconsole.console.pages import Request, page, posted, report, show, status_of, submitted
from harborconsole.console.settings.import_forms import ImportForm, MatchForm
from harborconsole.imports import jobs
from harborconsole.imports.kinds import SHEETS
from harborconsole.imports.models import DateOrder, Import, Kind
from harborconsole.staff.permissions import Can


@page(Can.ADMINISTER)
def imports(request: Request) -> HttpResponse:
    zone, started = timezone.get_current_timezone_name(), list[Import]()
    form = ImportForm(posted(request), request.FILES or None, initial={"time_zone": zone})

    def start(data: dict[str, Any]) -> None:
        data["file"] = jobs.as_one_file(data["kind"], data["file"])
        started.append(jobs.start_import(**data, by=request.user, now=timezone.now()))

    if submitted(form, start):
        return redirect("import", started[0].pk)
    context = {"form": form, "kinds": [Kind(kind) for kind in SHEETS], "jobs": Import.objects.order_by("-pk")[:20]}
    return show(request, "settings/imports.html", context, status=status_of(form))


@page(Can.ADMINISTER)
def import_page(request: Request, pk: int) -> HttpResponse:
    job, order, now = get_object_or_404(Import, pk=pk), request.POST.get("order", ""), timezone.now()
    match = MatchForm(posted(request, "match"), job=job) if job.can_be_matched else None
    if order in DateOrder.values:
        report(
            request,
            lambda: jobs.choose_date_order(job=job, order=order, by=request.user, now=now),
            "Reading the dates that way.",
        )
    elif posted(request, "apply"):
        report(request, lambda: jobs.apply_import(job=job, by=request.user, now=now), "Applying it.")
    elif match and match.is_valid():
        columns, words = match.chosen_columns, match.chosen_words
        report(
            request,
            lambda: jobs.choose_matches(job=job, columns=columns, words=words, by=request.user, now=now),
            "Reading the file that way.",
        )
    else:
        context = {"job": job, "orders": DateOrder.choices, "match": match}
        return show(request, "settings/import.html", context, partial="job")
    return redirect("import", pk)


@page(Can.ADMINISTER)
def template(request: Request, kind: str) -> HttpResponseBase:
    if kind not in SHEETS:
        raise Http404
    return lists.csv_response(kind, SHEETS[kind].example, [SHEETS[kind].example.values()])
