"""One reply under two rulebooks."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from guards.answering.fallback import fallback_for
from guards.checking import check
from guards.english.text import plain
from guards.evidence import Evidence
from guards.findings import Verdict
from guards.reading.quotations import could_be_in
from guards.rulebook import Rulebook
from guards.situation import Situation


@dataclass(frozen=True, slots=True)
class VerdictChange:
    kind: Literal["allowed", "blocked", "fallback"]
    before: str
    after: str


def compare(
    reply: str, evidence: Evidence, *, now: datetime, broken_rules: Collection[str], before: Rulebook, after: Rulebook
) -> VerdictChange | None:
    """`broken_rules` are those of the reply's recorded verdict.

    Reading is the slow part, so that verdict stands unless the rulebooks differ in something that could change it.
    """
    old, new = Situation(evidence, now, before), Situation(evidence, now, after)
    text = plain(reply)
    phrases = {*before.never_say} ^ {*after.never_say} | {*before.approved} ^ {*after.approved}
    phrases |= {one.wording for one in {*before.corrections} ^ {*after.corrections}}
    if before.contracts != after.contracts:
        # A forbidden phrase may stand in a sentence of the fallback.
        phrases |= {*after.never_say}
    if (
        _basis(old) == _basis(new)
        and not any(could_be_in(text, phrase) for phrase in phrases)
        and "language" not in broken_rules
    ):
        return _reworded(fallback_for(old, broken_rules), fallback_for(new, broken_rules)) if broken_rules else None
    return _between(*(check(reply, evidence, now=now, rulebook=rulebook) for rulebook in (before, after)))


def _between(before: Verdict, after: Verdict) -> VerdictChange | None:
    if before.allowed == after.allowed:
        return None if after.allowed else _reworded(before.fallback, after.fallback)
    old, new = (verdict.findings[0].why if verdict.findings else "Allowed." for verdict in (before, after))
    return VerdictChange("allowed" if after.allowed else "blocked", old, new)


def _reworded(before: str, after: str) -> VerdictChange | None:
    return None if before == after else VerdictChange("fallback", before, after)


def _basis(situation: Situation) -> object:
    """All that a profile or a window can change."""
    known, profile = situation.known, situation.rulebook.profile
    stale = [situation.is_stale(record) for record in known.records.values()]
    # A reply about an old record may quote the window.
    windows = situation.rulebook.windows if any(stale) else None
    settings = [getattr(profile, name) for name in type(profile).model_fields if name != "tools"]
    return known.records, known.replaced, stale, windows, settings
