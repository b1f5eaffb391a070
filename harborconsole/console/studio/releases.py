"""Versions, the release check, and what-if replays."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from guards.authoring import bare_answers, overrides
from harborconsole.console import lists
from harborconsole.console.pages import Request, page, posted, report, show, status_of
from harborconsole.desk.models import WINDOWS, DeskSettings
from harborconsole.staff.permissions import Can
from harborconsole.studio import read_backs, replays, versions
from harborconsole.studio.differences import differences
from harborconsole.studio.models import Change, Replay, Version


class WindowsForm(forms.ModelForm[DeskSettings]):
    turns = forms.IntegerField(
        label="Replay the latest, in turns", initial=replays.DEFAULT_TURNS, min_value=1, max_value=10**8
    )

    class Meta:
        model = DeskSettings
        fields = [f"{name}_hours" for name in WINDOWS]


@page(Can.DESIGN)
def all_versions(request: Request) -> HttpResponse:
    form = WindowsForm(posted(request), instance=DeskSettings.current())
    if form.is_valid():
        hours = {name: form.cleaned_data[f"{name}_hours"] for name in WINDOWS}
        started = replays.start_replay(
            version=versions.live_version(),
            window_hours=hours,
            turns=form.cleaned_data["turns"],
            by=request.user,
            now=timezone.now(),
        )
        return redirect("replay", started.pk)
    return show(
        request,
        "studio/versions.html",
        {"page": lists.page_of(request, Version.objects.all()), "form": form},
        status=status_of(form),
    )


@page(Can.DESIGN)
def version_page(request: Request, number: int) -> HttpResponse:
    version = get_object_or_404(Version.objects.select_related("base"), number=number)
    check = version.replays.order_by("pk").filter(baseline=version.base).last()
    approved_before = version.base.approved if version.base else ()
    newly_approved = [one for one in version.approved if one not in approved_before]
    answers = bare_answers(newly_approved)
    context = {
        "version": version,
        "bare_answers": answers,
        "overrides": overrides(one for one in newly_approved if one not in answers),
        "differences": differences(version.base, version) if version.base else (),
        "is_outdated": check and version.state == Version.State.PROPOSED and replays.is_outdated(check),
        **_results(request, check),
    }
    return show(request, "studio/version.html", context, partial="check")


@page(Can.DESIGN)
def replay_page(request: Request, pk: int) -> HttpResponse:
    replay = get_object_or_404(Replay, pk=pk)
    windows = [
        (name, replay.baseline_hours[name], hours)
        for name, hours in replay.window_hours.items()
        if hours != replay.baseline_hours[name]
    ]
    return show(request, "studio/replay.html", {"windows": windows, **_results(request, replay)}, partial="check")


def _results(request: Request, replay: Replay | None) -> dict[str, Any]:
    if replay is None:
        return {}
    counts, kind = dict(replay.changes.values_list("kind").annotate(Count("pk"))), request.GET.get("kind", "")
    changes = replay.changes.filter(**({"kind": kind} if kind else {})).select_related("turn").order_by("-turn")
    return {
        "replay": replay,
        "kinds": [(one, counts.get(one, 0)) for one in Change.Kind],
        "page": lists.page_of(request, changes),
        "read_backs": read_backs.reworded(replay.baseline, replay.version),
    }


@page(Can.DESIGN)
def act(request: Request, number: int, name: str) -> HttpResponse:
    version, who = get_object_or_404(Version, number=number), dict[str, Any](by=request.user, now=timezone.now())
    actions = {
        "approve": (lambda: versions.approve(version=version, **who), f"{version} is live."),
        "withdraw": (lambda: versions.withdraw(version=version, **who), f"{version} was withdrawn."),
        "restore": (lambda: _roll_back(request, version), f"Rolled back to {str(version).lower()}."),
        "check": (lambda: replays.start_replay(version=version, **who), "The release check is running."),
    }
    if name not in actions:
        raise Http404
    if request.method != "POST":
        return _ask_before_withdrawing(request, version) if name == "withdraw" else HttpResponseNotAllowed(["POST"])
    report(request, *actions[name])
    return redirect("versions") if name == "restore" else redirect("version", number)


def _ask_before_withdrawing(request: Request, version: Version) -> HttpResponse:
    if version.state != Version.State.PROPOSED or version.base is None:
        messages.error(request, f"{version} is no longer the open proposal.")
        return redirect("version", version.number)
    context = {"version": version, "differences": differences(version.base, version)}
    return show(request, "studio/withdraw.html", context)


def _roll_back(request: Request, to: Version) -> None:
    now = timezone.now()
    versions.roll_back(to=to, by=request.user, now=now)
    if (carried := versions.working_version()).state == Version.State.PROPOSED:
        replays.start_replay(version=carried, by=request.user, now=now)
        messages.info(request, f"The changes that {carried.author} proposed are still open, as {str(carried).lower()}.")
