"""A policy's state and a claim's stage are those of the evidence."""

from collections.abc import Iterator

from guards.facts import Billing, Claim, Draft, Filing, Handoff, Policy, Record
from guards.findings import Objection
from guards.phrasing import spoken
from guards.reading import words
from guards.reading.labels import STAGES, Label
from guards.reading.reader import Assertion, Reading
from guards.reading.words import kinds, stems, topic_words
from guards.rules.base import objections
from guards.situation import Situation
from guards.subjects import claim_subjects, policy_subjects

_PAID = stems("paid settled issued")
_ENDINGS = {"lapsed": stems("lapsed lapse"), "cancelled": stems("cancelled canceled cancellation terminated")}
_NEGATIONS = stems("not isn wasn hasn rather or")


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    policy_states = reading.asserted(Label.POLICY_ACTIVE, Label.POLICY_INACTIVE)
    yield from objections("status", policy_states, situation, policy_subjects, policy_fault)
    yield from objections("status", reading.asserted(*STAGES), situation, claim_subjects, _stage_fault)
    yield from objections("status", reading.asserted(Label.PAID_OUT), situation, claim_subjects, _payout_fault)


def policy_fault(assertion: Assertion, _situation: Situation, policy: Policy | None) -> str | None:
    if policy is None or not policy.state:
        return f"No receipt gives the state of {policy.number if policy else 'that policy'}."
    said = assertion.passage.words
    if assertion.label is Label.POLICY_ACTIVE:
        during_its_term = Label.PAST in assertion.qualifiers and any(
            mention.role in ("start", "end") for mention in assertion.sentence.mentions
        )
        right = policy.state == "active" or during_its_term
    else:
        endings = kinds(said, _ENDINGS)
        right = policy.state != "active" and (
            not endings or policy.state in endings or policy.state not in _ENDINGS or bool(said & _NEGATIONS)
        )
    return None if right else f"The receipt gives {policy.number} as {spoken(policy.state)}."


def _stage_fault(assertion: Assertion, situation: Situation, record: Record | None) -> str | None:
    if isinstance(record, Claim) and record.stage:
        return (
            None
            if _fits(assertion, record)
            else f"The receipt gives the stage of {record.number} as {spoken(record.stage)}."
        )
    in_hand = assertion.label in (Label.STAGE_REVIEW, Label.STAGE_ASSIGNED)
    if isinstance(record, Draft) and (
        assertion.label is Label.STAGE_EVIDENCE or (in_hand and record.filing is Filing.FILED)
    ):
        return None
    # A routed question and an unknown billing source are "under review" too.
    elsewhere = any(isinstance(one, Handoff | Billing) for one in situation.evidence.records.values())
    if in_hand and elsewhere and not isinstance(record, Claim | Draft):
        return None
    return f"No receipt gives that stage for {record.number if record and record.number else 'this claim'}."


def _fits(assertion: Assertion, claim: Claim) -> bool:
    stage, said = stems(claim.stage.replace("_", " ")), assertion.passage.words
    known = kinds(stage, words.STAGES)
    if assertion.label in known or stage <= said:
        return True
    if assertion.label is Label.STAGE_CLOSED:
        return False
    step = topic_words(claim.next_step)
    if len(said & step) >= max(2, len(step) / 2):
        return True
    if assertion.label is Label.STAGE_OTHER:
        steps = kinds(said, words.STEPS)
        return bool(
            steps & kinds(stage, words.STEPS)
            or (not known and not steps)
            or (claim.decision and steps <= kinds(stems(claim.next_step), words.STEPS))
        )
    return assertion.label in kinds(step, words.STAGES) and assertion.label is not Label.STAGE_REVIEW


def _payout_fault(_assertion: Assertion, situation: Situation, record: Record | None) -> str | None:
    if isinstance(record, Claim) and stems(record.stage.replace("_", " ")) & _PAID:
        return None
    if record is None and any(
        situation.billing_state(report, "payment") == "refunded" for report in situation.evidence.all(Billing)
    ):
        return None
    return "No receipt says that money has been paid on this claim."
