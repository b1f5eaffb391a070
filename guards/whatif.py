"""One reply under two rulebooks."""

from datetime import datetime

from guards.checking import judge
from guards.evidence import Evidence
from guards.facts import Billing
from guards.fallback import fallback_for
from guards.findings import Verdict
from guards.reading.reader import read
from guards.reading.text import plain
from guards.rulebook import Rulebook
from guards.situation import Situation


def compare(
    reply: str, evidence: Evidence, *, now: datetime, before: Rulebook, after: Rulebook
) -> tuple[Verdict, Verdict] | None:
    """Both verdicts, or None where the rulebooks differ in nothing that bears on this reply, so that it need not be
    read.
    """
    old, new = Situation(evidence, now, before), Situation(evidence, now, after)
    text = plain(reply)
    phrases = {*before.never_say} ^ {*after.never_say} | {*before.approved} ^ {*after.approved}
    touched = any(plain(phrase).strip(" .!") in text for phrase in phrases)
    if not touched and _bearing(old) == _bearing(new):
        return None
    reading = read(reply, question=evidence.question, skip=before.approved)
    reread = read(reply, question=evidence.question, skip=after.approved) if touched else reading
    return judge(reading, old), judge(reread, new)


def _bearing(situation: Situation) -> object:
    """All that windows and contracts can change: what counts as old, and the fallback."""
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
        fallback_for(situation),
        fallback_for(situation, ["coverage"]),
    )
