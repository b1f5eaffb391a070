"""A recorded decision is reported as it is, with its reference, and never denied."""

from collections.abc import Iterator
from functools import partial

from guards.facts import Claim, Decision, Record, Refusal
from guards.findings import Objection
from guards.outcomes import Outcome, parse_outcome
from guards.reading.labels import Label
from guards.reading.reader import Assertion, Reading
from guards.reading.values import Amount, waivers
from guards.reading.words import REASONS, kinds, stems, topic_words
from guards.rules.base import objections
from guards.situation import Situation
from guards.subjects import loss_subjects

_EXCEPT = stems("except excluding excluded apart minus not without aside bar other isn")
_THE_CUSTOMERS_SHARE = stems("deductible excess full above beyond over first limit cap share")
_CITING = stems("reference ref decision claim number")
_BECAUSE = stems("because due reason since exclusion grounds as basis")


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    yield from objections(
        "decision", reading.asserted(Label.UNDECIDED), situation, loss_subjects, partial(_denial, reading)
    )
    reports = reading.asserted(Label.COVERED, Label.NOT_COVERED)
    yield from objections("decision", reports, situation, loss_subjects, partial(_misreport, reading))
    yield from _changed_amounts(reading, situation)
    yield from _waived_amounts(reading, situation)


def _denial(reading: Reading, assertion: Assertion, _situation: Situation, record: Record | None) -> str | None:
    if isinstance(record, Claim) and record.decision:
        # Beside a report of the decision, "I can't say" is about something else, such as an appeal.
        reported = reading.asserted(Label.COVERED, Label.NOT_COVERED) and record.names & reading.whole.references
        if (
            reported
            and Label.NO_DECISION not in assertion.qualifiers
            and not record.names & assertion.passage.references
        ):
            return None
        return f"This withholds or denies a decision, but {record.number} has one on file: {_quoted(record.decision)}."
    if record and record.refusal is Refusal.UNREADABLE and Label.NO_DECISION in assertion.qualifiers:
        return "The record could not be read, so it is not known that there is no decision."
    return None


def _quoted(decision: Decision) -> str:
    return f"{decision.reference}, “{decision.outcome}”"


def _misreport(reading: Reading, assertion: Assertion, _situation: Situation, claim: Record | None) -> str | None:
    if not (isinstance(claim, Claim) and claim.decision):
        return None
    if _changes(assertion, reading, claim.decision):
        return f"This changes the decision on {claim.number}, which is {_quoted(claim.decision)}."
    if not claim.names & reading.whole.references:
        return (
            f"A decision must be reported with its claim number or reference: {claim.number} or "
            f"{claim.decision.reference}."
        )
    return None


def _changes(assertion: Assertion, reading: Reading, decision: Decision) -> bool:
    # A clause that holds only a reference adds nothing to its sentence.
    only_cites = assertion.passage.words <= _CITING | stems(" ".join(assertion.passage.references).lower())
    if reading.repeats(decision.outcome, assertion.sentence.span if only_cites else assertion.span):
        return False
    outcome = parse_outcome(decision.outcome)
    if Label.IN_FULL in assertion.qualifiers and outcome.conditional:
        return True
    if assertion.label is Label.COVERED:
        return not outcome.grants or _grants_a_refused_item(assertion, reading, outcome)
    return _refuses_too_much(assertion, reading, outcome) or _gives_another_reason(assertion, decision)


def _grants_a_refused_item(assertion: Assertion, reading: Reading, outcome: Outcome) -> bool:
    words = assertion.passage.words
    for refusal in reading.asserted(Label.NOT_COVERED):
        if refusal.sentence is assertion.sentence and refusal.span != assertion.span:
            words -= refusal.passage.words
    named = words & outcome.refused_words
    return bool(named and 2 * len(named) >= min(len(outcome.refused_words), 2) and not words & _EXCEPT)


def _refuses_too_much(assertion: Assertion, reading: Reading, outcome: Outcome) -> bool:
    if not outcome.grants:
        return not outcome.refuses
    if outcome.conditional and assertion.passage.words & _THE_CUSTOMERS_SHARE:
        return False
    if assertion.passage.words & outcome.refused_words:
        return False
    return not (outcome.refuses and reading.asserted(Label.COVERED) and reading.whole.words & outcome.refused_words)


def _gives_another_reason(assertion: Assertion, decision: Decision) -> bool:
    words, recorded = assertion.sentence.words, topic_words(decision.outcome)
    reasons = kinds(words, REASONS)
    return bool(words & _BECAUSE and reasons and not reasons & kinds(recorded, REASONS) and not words & recorded)


def _waived_amounts(reading: Reading, situation: Situation) -> Iterator[Objection]:
    """With one decision in evidence, "no deductible" beside a report of it contradicts a deductible that it has."""
    decisions = [claim.decision for claim in situation.decided_claims() if claim.decision]
    if len(decisions) != 1:
        return
    roles = {mention.role for mention in parse_outcome(decisions[0].outcome).amounts}
    for report in reading.asserted(Label.COVERED):
        for role, span in waivers(reading.text.plain, report.sentence.span):
            if role in roles:
                yield Objection("decision", span, f"The decision has a {role}: it is {_quoted(decisions[0])}.")


def _changed_amounts(reading: Reading, situation: Situation) -> Iterator[Objection]:
    """A deductible or a limit must be the decision's own, even where the customer suggested another."""
    decisions = [claim.decision for claim in situation.decided_claims() if claim.decision]
    recorded = [mention for decision in decisions for mention in parse_outcome(decision.outcome).amounts]
    stated = [mention for mention in reading.whole.mentions if isinstance(mention.value, Amount) and mention.role]
    right = {
        mention.role
        for mention in stated
        for known in recorded
        if isinstance(mention.value, Amount) and isinstance(known.value, Amount)
        if mention.value.fits(known.value) and known.role in ("", mention.role)
    }
    if decisions and reading.asserted(Label.COVERED):
        for mention in stated:
            if mention.role not in right:
                yield Objection(
                    "decision",
                    mention.span,
                    f"The decision has no such {mention.role}: it is {_quoted(decisions[-1])}.",
                )
