"""Read a reply, judge it, and build the answer."""

from collections.abc import Iterator
from datetime import datetime

from guards.errors import BadInputError
from guards.evidence import Evidence
from guards.facts import Claim, Draft, Handoff
from guards.fallback import fallback_for
from guards.feedback import feedback_for
from guards.findings import Finding, Verdict
from guards.limits import MAX_REPLY_CHARACTERS
from guards.reading.labels import Label
from guards.reading.reader import Reading, read
from guards.rulebook import Rulebook
from guards.rules import JUDGES
from guards.situation import Situation


def check(reply: str, evidence: Evidence, *, now: datetime, rulebook: Rulebook | None = None) -> Verdict:
    """Compare one assistant reply with the receipts that came before it."""
    if not isinstance(reply, str):
        raise BadInputError("the reply must be text")
    if len(reply) > MAX_REPLY_CHARACTERS:
        raise BadInputError(f"the reply has {len(reply):,} characters, and the limit is {MAX_REPLY_CHARACTERS:,}")
    if now.utcoffset() is None:
        raise BadInputError("`now` must have a time zone")
    situation = Situation(evidence, now, rulebook or Rulebook())
    return judge(read(reply, question=evidence.question, skip=situation.rulebook.approved), situation)


def judge(reading: Reading, situation: Situation) -> Verdict:
    # A decision's own words may give a reason, such as a lapse. What they say of cover is still the decision rule's.
    outcomes = (claim.decision.outcome for claim in situation.decided_claims() if claim.decision)
    reading = reading.excusing(_quotable(situation.evidence)).excusing(outcomes, but=(Label.COVERED, Label.NOT_COVERED))
    findings: dict[tuple[int, int], Finding] = {}
    for rule in JUDGES:
        for objection in rule(reading, situation):
            start, end = reading.text.original(objection.span)
            end = start + len(reading.written[start:end].rstrip())
            findings.setdefault(
                (start, end), Finding(objection.rule, reading.written[start:end], start, end, objection.why)
            )
    ordered = tuple(findings[span] for span in sorted(findings))
    fallback = fallback_for(situation, {finding.rule for finding in ordered})
    return Verdict(ordered, feedback_for(ordered, fallback), fallback)


def _quotable(evidence: Evidence) -> Iterator[str]:
    """A receipt's own sentences may be repeated. A loss summary is the customer's, so only as a quotation."""
    for record in evidence.records.values():
        if isinstance(record, Claim | Handoff):
            yield record.next_step
        elif isinstance(record, Draft) and record.loss_summary:
            yield f'"{record.loss_summary.rstrip(".")}"'
