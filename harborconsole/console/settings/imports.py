"""Import records and conversations."""

from django import forms
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from harborconsole.console import lists
from harborconsole.console.pages import Request, page, posted, report, show, status_of, submitted, time_zones
from harborconsole.imports import jobs
from harborconsole.imports.kinds import SHEETS
from harborconsole.imports.models import DateOrder, Import, Kind
from harborconsole.staff.permissions import Can


class ImportForm(forms.Form):
    kind = forms.ChoiceField(label="What does the file hold?", choices=Kind.choices)
    file = forms.FileField(help_text="CSV or XLSX. Conversations are JSON or JSON Lines.")
    time_zone = forms.ChoiceField(
        label="Time zone of times that name none", choices=lambda: [(zone, zone) for zone in sorted(time_zones())]
    )


@page(Can.ADMINISTER)
def imports(request: Request) -> HttpResponse:
    form, started = (
        ImportForm(posted(request), request.FILES or None, initial={"time_zone": timezone.get_current_timezone_name()}),
        list[Import](),
    )
    if submitted(form, lambda data: started.append(jobs.start_import(**data, by=request.user, now=timezone.now()))):
        return redirect("import", started[0].pk)
    context = {"form": form, "kinds": [Kind(kind) for kind in SHEETS], "jobs": Import.objects.order_by("-pk")[:20]}
    return show(request, "settings/imports.html", context, status=status_of(form))


@page(Can.ADMINISTER)
def import_page(request: Request, pk: int) -> HttpResponse:
    job, order, now = get_object_or_404(Import, pk=pk), request.POST.get("order", ""), timezone.now()
    if order in DateOrder.values:
        report(
            request,
            lambda: jobs.choose_date_order(job=job, order=order, by=request.user, now=now),
            "Reading the dates that way.",
        )
    elif posted(request, "apply"):
        report(request, lambda: jobs.apply_import(job=job, by=request.user, now=now), "Applying it.")
    else:
        return show(request, "settings/import.html", {"job": job, "orders": DateOrder.choices}, partial="job")
    return redirect("import", pk)


@page(Can.ADMINISTER)
def template(request: Request, kind: str) -> HttpResponseBase:
    if kind not in SHEETS:
        raise Http404
    return lists.csv_response(kind, SHEETS[kind].example, [SHEETS[kind].example.values()])
