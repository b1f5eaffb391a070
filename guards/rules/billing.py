"""Each billing source speaks for itself alone, and only through a usable observation."""

from collections.abc import Iterator

from guards.facts import Billing, Draft, Policy
from guards.findings import Objection
from guards.reading.labels import Label
from guards.reading.reader import Assertion, Reading
from guards.reading.words import stems
from guards.rules.base import objections
from guards.rules.status import policy_fault
from guards.situation import Situation
from guards.subjects import policy_subjects

# What is asserted: of which source, and the states that bear it out.
_CLAIMED = {
    Label.PAYMENT_SETTLED: ("payment", {"settled"}),
    Label.PAYMENT_UNSETTLED: ("payment", {"pending", "failed", "refunded"}),
    Label.INVOICE_PAID: ("invoice", {"paid"}),
    Label.INVOICE_UNPAID: ("invoice", {"open", "overdue", "void"}),
}
_MONEY = stems("payment pay paid premium bill money owe balance account debit card bank square date")
_NARROWED_TO = {
    Label.PAYMENT_PENDING: "pending",
    Label.PAYMENT_FAILED: "failed",
    Label.PAYMENT_REFUNDED: "refunded",
    Label.INVOICE_OVERDUE: "overdue",
    Label.INVOICE_VOID: "void",
}


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    for assertion in reading.asserted(*_CLAIMED):
        if why := _source_fault(assertion, situation):
            yield Objection("billing", assertion.span, why)
    policy_states = reading.asserted(Label.POLICY_ACTIVE, Label.POLICY_INACTIVE)
    yield from objections("billing", policy_states, situation, policy_subjects, _policy_fault)


def _source_fault(assertion: Assertion, situation: Situation) -> str | None:
    source, states = _CLAIMED[assertion.label]
    states = {_NARROWED_TO.get(qualifier, "") for qualifier in assertion.qualifiers} & states or states
    reports = situation.evidence.all(Billing)
    named = [report for report in reports if report.number in assertion.sentence.references]
    observed = [situation.billing_state(report, source) for report in named or reports]
    if states.intersection(observed):
        return None
    if (
        not observed
        and situation.evidence.all(Draft)
        and not (assertion.sentence.words | stems(situation.evidence.question)) & _MONEY
    ):
        return None  # "It has cleared", said of a file.
    if not observed:
        return f"No billing report was received, so nothing is known of the {source}."
    return f"The billing report gives the {source} as {observed[-1] or 'unknown'}."


def _policy_fault(assertion: Assertion, situation: Situation, policy: Policy | None) -> str | None:
    if not (policy and policy.from_billing):
        return None
    if not policy.state:
        return (
            f"The billing report gives the state of {policy.number} as unknown. No payment or invoice answers for it."
        )
    return policy_fault(assertion, situation, policy)
