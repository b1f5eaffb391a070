"""The tools that recent traffic has used, and what a profile makes of their results."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from guards import Rulebook
from guards.authoring import compare
from guards.transcripts import Returned
from harborconsole.conversations.models import Entry, Turn
from harborconsole.core.batches import chunks
from harborconsole.studio import replays
from harborconsole.studio.models import Change

# Pages never scan all traffic.
RECENT_RESULTS = 5_000
SAMPLES = 40
TRIED_REPLIES = 30


@dataclass(frozen=True, slots=True)
class SeenTool:
    name: str
    # The ids of its results, the newest first.
    entry_ids: list[int]
    last_at: datetime
    # For each conversation, the id of its first result there.
    first_in: dict[int, int]

    def samples(self) -> list[Returned]:
        entries = Entry.objects.filter(pk__in=self.entry_ids[:SAMPLES]).order_by("-pk")
        return [entry.event for entry in entries if isinstance(entry.event, Returned)]


def seen_tools() -> dict[str, SeenTool]:
    results = Entry.objects.filter(is_result=True, conversation__sandbox=False).exclude(tool="").order_by("-pk")
    tools: dict[str, SeenTool] = {}
    for pk, name, conversation, at in results.values_list("pk", "tool", "conversation", "at")[:RECENT_RESULTS]:
        tool = tools.setdefault(name, SeenTool(name, [], at, {}))
        tool.entry_ids.append(pk)
        tool.first_in[conversation] = pk
    return tools


def blocked_after(tools: list[SeenTool]) -> dict[str, int]:
    """For each tool, how many blocked replies came later in a conversation than one of its results."""
    blocked = defaultdict(list)
    for conversations in chunks({conversation for tool in tools for conversation in tool.first_in}):
        for conversation, after in (
            _turns_in(conversations).exclude(rule="").values_list("conversation", "last_entry_id")
        ):
            blocked[conversation].append(after)
    return {
        tool.name: sum(
            after >= first for conversation, first in tool.first_in.items() for after in blocked[conversation]
        )
        for tool in tools
    }


def _turns_in(conversations: list[int]) -> QuerySet[Turn]:
    return replays.traffic().filter(conversation__in=conversations)


def replies_after(tool: SeenTool) -> list[Turn]:
    """The latest few."""
    turns = _turns_in(list(tool.first_in)[:TRIED_REPLIES]).order_by("-pk").iterator()
    following = (turn for turn in turns if turn.last_entry_id >= tool.first_in[turn.conversation_id])
    return sorted(next(chunks(following, TRIED_REPLIES), []), key=lambda turn: turn.pk)


def changed_verdicts(turns: list[Turn], *, before: Rulebook, after: Rulebook) -> Iterator[Change]:
    """Unsaved, since a designer is only trying a mapping."""
    for turn, evidence in replays.with_evidence(turns) if turns else ():
        found = compare(turn.reply, evidence, now=turn.at, broken_rules=(), before=before, after=after)
        if found and found.kind != "fallback":
            yield Change(turn=turn, kind=found.kind, before=found.before, after=found.after)
