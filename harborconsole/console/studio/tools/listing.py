"""Each tool that recent traffic has used."""

from dataclasses import dataclass

from django.http import HttpResponse

from guards import Profile
from guards.authoring import BUILT_IN_TOOLS, RECORD_KINDS
from guards.records import Refusal, Unmapped
from harborconsole.console import facts
from harborconsole.console.pages import Request, page, show
from harborconsole.conversations.transcript import records_of
from harborconsole.staff.permissions import Can
from harborconsole.studio import traffic, versions


@dataclass(frozen=True, slots=True)
class ToolRow:
    tool: traffic.SeenTool
    blocked: int
    gives: list[str]
    is_built_in: bool
    is_live: bool
    unassigned: list[str]
    unreadable: int


@page(Can.DESIGN)
def tools(request: Request) -> HttpResponse:
    working, seen = versions.working_version(), list(traffic.seen_tools().values())
    profile, live = Profile.parse(working.profile), Profile.parse(versions.live_version().profile)
    blocked = traffic.blocked_after(seen)
    rows = sorted(
        (_row(tool, blocked[tool.name], profile, live) for tool in seen),
        key=lambda row: (row.is_built_in, bool(row.gives), not row.unassigned, -row.blocked, row.tool.name),
    )
    return show(request, "studio/tools.html", {"rows": rows, "working": working, "recent": traffic.RECENT_RESULTS})


def _row(tool: traffic.SeenTool, blocked: int, profile: Profile, live: Profile) -> ToolRow:
    mappings = profile.mappings_of(tool.name)
    samples = tool.samples() if mappings or tool.name not in BUILT_IN_TOOLS else []
    records = [record for sample in samples for record in records_of(sample, profile)]
    is_known = tool.name in BUILT_IN_TOOLS or (records and not any(isinstance(one, Unmapped) for one in records))
    return ToolRow(
        tool,
        blocked,
        gives=list(dict.fromkeys(RECORD_KINDS[mapping.record].title for mapping in mappings)),
        is_built_in=bool(is_known and not mappings),
        is_live=mappings == live.mappings_of(tool.name),
        unassigned=sorted({gap.word for record in records if mappings and (gap := facts.gap_in(record)) and gap.word}),
        unreadable=sum(record.refusal is Refusal.UNREADABLE for record in records),
    )
