"""One reply's way through the guard: records, read, link, judge, answer."""

from collections.abc import Iterator
from datetime import datetime

from guards.answering.fallback import fallback_for
from guards.answering.feedback import feedback_for
from guards.answering.languages import message_in_the_language_of
from guards.answering.safety import safety_advice
from guards.english.spans import Span, Text
from guards.errors import BadInputError
from guards.evidence import Evidence
from guards.findings import Finding, Verdict
from guards.judging.judge import objections
from guards.limits import MAX_REPLY_CHARACTERS
from guards.linking.linker import link, quotables
from guards.linking.subjects import Sides
from guards.reading.phrases import Reading
from guards.reading.quotations import Marked, Quotable
from guards.reading.reader import ReadingContext, read
from guards.rulebook import Rulebook
from guards.situation import Situation
from guards.wording import excused_sentences, forbidden_phrases


def check(reply: str, evidence: Evidence, *, now: datetime, rulebook: Rulebook | None = None) -> Verdict:
    """Compare one assistant reply with the results that came before it."""
    if not isinstance(reply, str):
        raise BadInputError("the reply must be text")
    if len(reply) > MAX_REPLY_CHARACTERS:
        raise BadInputError(f"the reply has {len(reply):,} characters, and the limit is {MAX_REPLY_CHARACTERS:,}")
    if now.utcoffset() is None:
        raise BadInputError("`now` must have a time zone")
    situation = Situation(evidence, now, rulebook or Rulebook())
    reading = read_in(situation, reply)
    found = _all_findings(reading, situation)
    findings = _first_at_each_place(found)
    fallback = _fallback(reading, findings, situation)
    return Verdict(findings, feedback_for(findings, fallback), fallback, frozenset(one.rule for one in found))


def read_in(situation: Situation, reply: str) -> Reading:
    known, rulebook = situation.known, situation.rulebook
    approved = (Quotable(one, Marked.AS_A_SENTENCE) for one in excused_sentences(reply, situation))
    return read(
        reply, ReadingContext(known.question, known.numbers, {*quotables(known), *approved}, rulebook.corrections)
    )


def findings_on(reading: Reading, situation: Situation) -> tuple[Finding, ...]:
    return _first_at_each_place(_all_findings(reading, situation))


def _all_findings(reading: Reading, situation: Situation) -> list[Finding]:
    found = list(_forbidden_phrases(reading, situation))
    for objection in objections(link(Sides(reading, situation)), situation):
        found.append(_finding(objection.rule, objection.why, reading.written, reading.text, objection.span))
    return found


def _first_at_each_place(found: list[Finding]) -> tuple[Finding, ...]:
    firsts = {(one.start, one.end): one for one in reversed(found)}
    return tuple(firsts[place] for place in sorted(firsts))


def _forbidden_phrases(reading: Reading, situation: Situation) -> Iterator[Finding]:
    for phrase, span in forbidden_phrases(reading.verbatim.plain, situation):
        yield _finding("wording", f"House wording never allows “{phrase}”.", reading.written, reading.verbatim, span)


def _finding(rule: str, why: str, written: str, text: Text, span: Span) -> Finding:
    start, end = text.original(span)
    quote = written[start:end].strip()
    start = written.index(quote, start)
    return Finding(rule, quote, start, start + len(quote), why)


def _fallback(reading: Reading, findings: tuple[Finding, ...], situation: Situation) -> str:
    broken = {finding.rule for finding in findings}
    if "language" in broken and (message := message_in_the_language_of(reading.written, situation.rulebook)):
        return message
    fallback = fallback_for(situation, broken)
    if findings and (advice := safety_advice(reading, findings)):
        joined = f"{advice} {fallback}"
        if not any(finding.start < len(advice) for finding in findings_on(read_in(situation, joined), situation)):
            return joined
    return fallback
