"""A policy's state, a claim's stage and a claim payment are those of the evidence."""

from guards.linking.statements import Statement
from guards.phrasing import spoken
from guards.reading.labels import Label
from guards.records import (
    Billing,
    Claim,
    Draft,
    Filing,
    Handoff,
    Payment,
    PaymentState,
    Payout,
    PayoutState,
    Policy,
    PolicyState,
    Stage,
)
from guards.situation import Situation

_OPEN = set(Stage) - {Stage.DRAFT, Stage.CLOSED, Stage.UNKNOWN}
_STAGES = {
    Label.STAGE_OPEN: _OPEN,
    Label.STAGE_EVIDENCE: {Stage.AWAITING_EVIDENCE},
    Label.STAGE_REVIEW: {Stage.UNDER_REVIEW},
    Label.STAGE_ASSIGNED: {Stage.ADJUSTER_ASSIGNED},
    Label.STAGE_CLOSED: {Stage.CLOSED, Stage.PAID},
    Label.STAGE_OTHER: set[Stage](),
}
_IN_HAND = (Label.STAGE_OPEN, Label.STAGE_REVIEW, Label.STAGE_ASSIGNED)
POLICY_STATES = {
    Label.POLICY_ACTIVE: {PolicyState.ACTIVE},
    Label.POLICY_INACTIVE: set(PolicyState) - {PolicyState.ACTIVE, PolicyState.UNKNOWN},
}
# What is said of a claim payment, the qualifier that narrows it, and the states that bear it out.
_PAYOUTS = (
    (Label.PAID_OUT, Label.CASHED, {PayoutState.CLEARED}),
    (Label.PAID_OUT, None, {PayoutState.ISSUED, PayoutState.CLEARED}),
    (Label.NOT_PAID_OUT, Label.CASHED, {PayoutState.PENDING, PayoutState.ISSUED, PayoutState.STOPPED}),
    (Label.NOT_PAID_OUT, Label.PAYMENT_FAILED, {PayoutState.STOPPED}),
    (Label.NOT_PAID_OUT, Label.PAYMENT_PENDING, {PayoutState.PENDING}),
    (Label.NOT_PAID_OUT, None, {PayoutState.PENDING, PayoutState.STOPPED}),
)


def fault(said: Statement, _situation: Situation) -> str | None:
    if said.label in POLICY_STATES:
        return policy_fault(said)
    if said.label in _STAGES:
        return _stage_fault(said, said.label)
    return _payout_fault(said) if said.label in (Label.PAID_OUT, Label.NOT_PAID_OUT) else None


def policy_fault(said: Statement) -> str | None:
    policy = said.record
    if not (isinstance(policy, Policy) and policy.state_word and said.label):
        return f"No receipt gives the state of {policy.number if policy else 'that policy'}."
    if policy.state in (said.states or POLICY_STATES[said.label]):
        return None
    return f"The receipt gives {policy.number} as {spoken(policy.state_word)}."


def _stage_fault(said: Statement, label: Label) -> str | None:
    match said.record:
        case Claim(handler=handler) if handler and label is Label.STAGE_ASSIGNED:
            return None
        case Claim() as claim if claim.state_word:
            if claim.state in _STAGES[label] or (label is Label.STAGE_OTHER and claim.state in said.states):
                return None
            return f"The receipt gives the stage of {claim.number} as {spoken(claim.state_word)}."
        case Draft(filing=filing) if label is Label.STAGE_EVIDENCE or (label in _IN_HAND and filing is Filing.FILED):
            return None
        case Handoff() | Billing() if label in _IN_HAND:
            return None
    return f"No receipt gives that stage for {(said.record and said.record.number) or 'this claim'}."


def _payout_fault(said: Statement) -> str | None:
    is_paid = said.label is Label.PAID_OUT
    match said.record:
        case Payout(to_a_firm=to_a_firm, payee=payee) if {to_a_firm, said.to_a_firm} == {True, False}:
            return f"The receipt gives the payee as {payee}."
        case Payout() as payout:
            rows = (
                states
                for label, narrower, states in _PAYOUTS
                if label is said.label and narrower in (None, *said.qualifiers)
            )
            return (
                None if payout.state in next(rows) else f"The receipt gives the payment as {spoken(payout.state_word)}."
            )
        case Claim(state=Stage.PAID, number=number):
            return None if is_paid else f"The receipt gives {number} as paid."
        case Payment(state=PaymentState.REFUNDED):
            return None
    if is_paid:
        return "No receipt says that money has been paid on this claim."
    return (
        "No receipt shows a payment on this claim."
        if said.qualifiers & {Label.PAYMENT_PENDING, Label.PAYMENT_FAILED}
        else None
    )
