"""Versions, the release check, and what-if replays."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from django import forms
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from guards.authoring import overrides
from harborconsole.console import lists
from harborconsole.console.pages import Request, page, posted, report, show, status_of
from harborconsole.desk.models import WINDOWS, DeskSettings
from harborconsole.staff.permissions import Can
from harborconsole.studio import replays, versions
from harborconsole.studio.models import Change, Replay, Version

_LINES_AROUND = 4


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
    differences = versions.differences(version.base, version) if version.base else ()
    approved_before = version.base.approved if version.base else ()
    context = {
        "version": version,
        "overrides": overrides(one for one in version.approved if one not in approved_before),
        "differences": [(one.title, list(_diff(one))) for one in differences],
        **_results(request, version.replays.order_by("pk").last() if version.base else None),
    }
    return show(request, "studio/version.html", context, partial="check")


def _diff(difference: versions.Difference) -> Iterator[tuple[str, str, str]]:
    """Runs of (kept, removed, added) text."""
    unit = r".*\n" if difference.by_line else r"\S+\s*"
    old, new = (re.findall(unit, f"{text}\n" if text else "") for text in (difference.before, difference.after))
    for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        if change == "equal" and difference.by_line and old_end - old_start > 2 * _LINES_AROUND:
            removed = "".join(
                [*old[old_start : old_start + _LINES_AROUND], "…\n", *old[old_end - _LINES_AROUND : old_end]]
            )
        yield (removed, "", "") if change == "equal" else ("", removed, added)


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
    }


@page(Can.DESIGN)
@require_POST
def act(request: Request, number: int, name: str) -> HttpResponse:
    version, who = get_object_or_404(Version, number=number), dict[str, Any](by=request.user, now=timezone.now())
    actions = {
        "approve": (lambda: versions.approve(version=version, **who), f"{version} is live."),
        "withdraw": (lambda: versions.withdraw(version=version, **who), f"{version} was withdrawn."),
        "restore": (lambda: versions.roll_back(to=version, **who), f"Rolled back to {str(version).lower()}."),
        "check": (lambda: replays.start_replay(version=version, **who), "The release check is running."),
    }
    if name not in actions:
        raise Http404
    report(request, *actions[name])
    return redirect("versions") if name == "restore" else redirect("version", number)
