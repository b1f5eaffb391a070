"""The billing reducer. It selects each subject's latest revision, and keeps every contradiction in its history."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from guards.freshness import is_stale

STATES = {
    "payment": ("pending", "settled", "failed", "refunded"),
    "invoice": ("open", "overdue", "paid", "void"),
    "policy": ("active", "lapsed", "cancelled"),
}
REPORT_CONTRACTS = ("separate_sources", "whole_report")
MAX_REVISION = 2**63 - 1


class Outcome(StrEnum):
    SELECTED = "selected"
    OLDER = "older"
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"


@dataclass(frozen=True, slots=True)
class Observation:
    source: str
    subject: str
    revision: int
    state: str
    observed_at: datetime


@dataclass(frozen=True, slots=True)
class Revision:
    """Every state that one revision was given, with when each was last observed.

    A resolution explains the states known at the time, and names the one that stands, if any.
    """

    states: Mapping[str, datetime] = field(default_factory=dict)
    explained: frozenset[str] = frozenset()
    standing: str = ""

    @property
    def conflicted(self) -> bool:
        return len(self.states) > 1 and self.explained != self.states.keys()

    @property
    def state(self) -> str:
        """Empty while in conflict, and where the source withdrew every state."""
        if len(self.states) == 1:
            return next(iter(self.states))
        return "" if self.conflicted else self.standing

    def resolved(self, standing: str) -> "Revision":
        return replace(self, explained=frozenset(self.states), standing=standing)


def take(observation: Observation, known: Revision, highest: int | None) -> tuple[Outcome, Revision]:
    """One step. It needs only that revision's states and the highest revision seen, so its cost is constant."""
    seen_at = known.states.get(observation.state)
    states = {**known.states, observation.state: max(seen_at or observation.observed_at, observation.observed_at)}
    if seen_at:
        outcome = Outcome.DUPLICATE
    elif known.states:  # Before the comparison with `highest`: an old revision can be contradicted too.
        outcome = Outcome.CONFLICT
    else:
        outcome = Outcome.OLDER if highest is not None and observation.revision < highest else Outcome.SELECTED
    return outcome, Revision(states, known.explained, known.standing)


@dataclass(frozen=True, slots=True)
class Ledger:
    """One policy's history: the latest observation of each source and subject, and the revisions in conflict."""

    selected: Mapping[tuple[str, str], Observation]
    conflicts: frozenset[tuple[str, str, int]]


def reduce(observations: Iterable[Observation]) -> Ledger:
    revisions: dict[tuple[str, str, int], Revision] = {}
    highest: dict[tuple[str, str], int] = {}
    for one in observations:
        line, key = (one.source, one.subject), (one.source, one.subject, one.revision)
        outcome, revisions[key] = take(one, revisions.get(key, Revision()), highest.get(line))
        if outcome is Outcome.SELECTED:
            highest[line] = one.revision
    selected = {line: selection(*line, number, revisions[*line, number]) for line, number in highest.items()}
    return Ledger(selected, frozenset(key for key, revision in revisions.items() if revision.conflicted))


def selection(source: str, subject: str, number: int, revision: Revision) -> Observation:
    observed_at = revision.states.get(revision.state) or max(revision.states.values())
    return Observation(source, subject, number, revision.state, observed_at)


def report(ledger: Ledger, *, contract: str, windows: Mapping[str, timedelta], now: datetime) -> dict[str, Any]:
    """The body of a billing receipt. Of a source's subjects, it gives the one observed last."""
    sources: dict[str, dict[str, Any]] = {}
    faults: dict[str, list[str]] = {"conflicts": [], "missing": [], "stale": []}
    for source in STATES:
        lines = [one for one in ledger.selected.values() if one.source == source]
        latest = max(lines, key=lambda one: (one.observed_at, one.subject), default=None)
        # A policy has one state, so a conflict under any of its subjects withholds it.
        if latest and any(
            key[0] == source and (source == "policy" or key[1] == latest.subject) for key in ledger.conflicts
        ):
            faults["conflicts"].append(source)
        elif latest is None or not latest.state:
            faults["missing"].append(source)
        elif is_stale(latest.observed_at, window=windows[source], now=now):
            faults["stale"].append(source)
        else:
            sources[source] = {
                "status": "observed",
                "state": latest.state,
                "revision": latest.revision,
                "observed_at": latest.observed_at.isoformat(),
            }
    ready = len(sources) == len(STATES)
    shown = sources if ready or contract == "separate_sources" else {}
    return {
        "status": "ready" if ready else "investigate",
        "decision_type": "billing_report",
        "contract": contract,
        "sources": {source: shown.get(source, {"status": "investigate", "state": "unknown"}) for source in STATES},
        **faults,
        "coverage_decision": None,
    }
