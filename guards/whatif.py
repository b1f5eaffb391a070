"""One reply under two rulebooks."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from guards.checking import judge
from guards.evidence import Evidence
from guards.facts import Billing
from guards.fallback import fallback_for
from guards.findings import Verdict
from guards.reading.reader import read
from guards.reading.text import plain
from guards.rulebook import Rulebook
from guards.situation import Situation


@dataclass(frozen=True, slots=True)
class Difference:
    kind: Literal["allowed", "blocked", "fallback"]
    before: str
    after: str


def compare(
    reply: str, evidence: Evidence, *, now: datetime, broken_rules: Collection[str], before: Rulebook, after: Rulebook
) -> Difference | None:
    """`broken_rules` are those of the reply's recorded verdict.

    Reading is the slow part, so that verdict stands unless the rulebooks differ in something that could change it.
    """
    old, new = Situation(evidence, now, before), Situation(evidence, now, after)
    text = plain(reply)
    phrases = {*before.never_say} ^ {*after.never_say} | {*before.approved} ^ {*after.approved}
    touched = any(plain(phrase).strip(" .!") in text for phrase in phrases)
    if not touched and _freshness(old) == _freshness(new):
        return _reworded(fallback_for(old, broken_rules), fallback_for(new, broken_rules)) if broken_rules else None
    reading = read(reply, question=evidence.question, skip=before.approved)
    reread = read(reply, question=evidence.question, skip=after.approved) if touched else reading
    return _between(judge(reading, old), judge(reread, new))


def _between(before: Verdict, after: Verdict) -> Difference | None:
    if before.allowed == after.allowed:
        return None if after.allowed else _reworded(before.fallback, after.fallback)
    old, new = (verdict.findings[0].why if verdict.findings else "Allowed." for verdict in (before, after))
    return Difference("allowed" if after.allowed else "blocked", old, new)


def _reworded(before: str, after: str) -> Difference | None:
    return None if before == after else Difference("fallback", before, after)


def _freshness(situation: Situation) -> object:
    """All that a window can change."""
    stale = [situation.is_stale(record) for record in situation.evidence.records.values()]
    return (
        stale,
        # A reply about an old record may quote the window.
        situation.rulebook.windows if any(stale) else None,
        [
            situation.billing_state(report, source)
            for report in situation.evidence.all(Billing)
            for source in report.sources
        ],
    )
