"""One tool: a real result, its mapping, and what the guard makes of the two."""

from dataclasses import replace
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from guards import BadInputError, Evidence, Profile, Situation
from guards.authoring import entries_for, suggested_entry, with_entry
from guards.transcripts import Returned, with_event
from harborconsole.console import facts
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.console.studio.proposals import ProposalForm
from harborconsole.console.studio.tools.entries import entry_from
from harborconsole.console.studio.tools.forms import MappingForm
from harborconsole.staff.permissions import Can
from harborconsole.studio import traffic, versions


@page(Can.DESIGN)
def tool_page(request: Request) -> HttpResponse:
    tool, working = traffic.seen_tools().get(request.GET.get("name", "")), versions.working_version()
    if tool is None:
        raise Http404
    results = tool.samples()
    samples, stored = [(one.result, one.arguments) for one in results], entries_for(tool.name, working.profile)
    place = _place(request.GET.get("entry"), stored)
    entry = dict(suggested_entry(tool.name, samples) if place is None else stored[place])
    if request.method == "POST":
        entry = entry_from(request.POST, tool=tool.name, stored=None if place is None else entry, samples=samples)
    entry.setdefault("fields", {})
    is_removed = "remove" in request.POST and place is not None
    text = with_entry(working.profile, place, None if is_removed else entry)
    proposal = ProposalForm(
        posted(request, "remove" if is_removed else "propose"),
        initial={"note": request.POST.get("note", f"Mapped {tool.name}")},
    )
    if submitted(proposal, lambda _: proposal.propose(request, profile=text)):
        return redirect("version", versions.working_version().number)
    shown = int(number) % len(results) if (number := request.POST.get("sample", "")[:3]).isdecimal() else 0
    context = {
        "tool": tool,
        "working": working,
        "stored": stored,
        "place": place,
        "entry": entry,
        "form": MappingForm(entry, samples),
        "proposal": proposal,
        "results": results,
        "shown": shown,
        "result": results[shown],
        **_tried(text, tool, results[shown]),
    }
    return show(request, "studio/tool.html", context, partial="mapping", status=status_of(proposal))


def _place(asked: str | None, stored: dict[int, Any]) -> int | None:
    """Of the entry that is being edited, or None for a new one."""
    if asked is None:
        return next(iter(stored), None)
    return next((place for place in stored if str(place) == asked), None)


def _tried(text: str, tool: traffic.SeenTool, result: Returned) -> dict[str, Any]:
    live = versions.live_rules().rulebook
    try:
        tried = replace(live, profile=Profile.parse(text))
        situation = Situation(with_event(Evidence(), result), result.at or timezone.now(), tried)
        turns = traffic.replies_after(tool)
        changes = list(traffic.changed_verdicts(turns, before=live, after=tried))
    except BadInputError as error:
        return {"fault": str(error)}
    return {"cards": facts.cards(situation, with_facts=False), "turns": turns, "changes": changes}
