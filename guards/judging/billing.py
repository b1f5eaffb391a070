"""Each billing source speaks for itself alone, and only through a usable observation."""

from guards.judging.status import POLICY_STATES, policy_fault
from guards.linking.statements import Statement
from guards.reading.labels import Label
from guards.records import Invoice, InvoiceState, Payment, PaymentState, Payout, PayoutState, Policy
from guards.situation import Situation

# What is asserted, and the states that bear it out. A word that the reader takes for one kind of payment may be said
# of another.
_AGREES: dict[tuple[Label, type], set[str]] = {
    (Label.PAYMENT_SETTLED, Payment): {PaymentState.SETTLED},
    (Label.PAYMENT_UNSETTLED, Payment): {PaymentState.PENDING, PaymentState.FAILED, PaymentState.REFUNDED},
    (Label.INVOICE_PAID, Invoice): {InvoiceState.PAID},
    (Label.INVOICE_UNPAID, Invoice): {InvoiceState.OPEN, InvoiceState.OVERDUE, InvoiceState.VOID},
    (Label.PAYMENT_SETTLED, Invoice): {InvoiceState.PAID},
    (Label.PAYMENT_UNSETTLED, Invoice): {InvoiceState.OPEN, InvoiceState.OVERDUE},
    (Label.PAYMENT_SETTLED, Payout): {PayoutState.CLEARED},
    (Label.PAYMENT_UNSETTLED, Payout): {PayoutState.PENDING, PayoutState.ISSUED, PayoutState.STOPPED},
    (Label.INVOICE_PAID, Payout): {PayoutState.ISSUED, PayoutState.CLEARED},
    (Label.INVOICE_UNPAID, Payout): {PayoutState.PENDING, PayoutState.STOPPED},
}
_NARROWED_TO: dict[Label, set[str]] = {
    Label.PAYMENT_PENDING: {PaymentState.PENDING, PayoutState.ISSUED},
    Label.PAYMENT_FAILED: {PaymentState.FAILED, PayoutState.STOPPED},
    Label.PAYMENT_REFUNDED: {PaymentState.REFUNDED},
    Label.INVOICE_OVERDUE: {InvoiceState.OVERDUE},
    Label.INVOICE_VOID: {InvoiceState.VOID},
}
_SOURCE = {
    Label.PAYMENT_SETTLED: "payment",
    Label.PAYMENT_UNSETTLED: "payment",
    Label.INVOICE_PAID: "invoice",
    Label.INVOICE_UNPAID: "invoice",
}


def fault(said: Statement, situation: Situation) -> str | None:
    record = said.record
    if said.label in POLICY_STATES and isinstance(record, Policy) and record.from_billing:
        if not record.state_word:
            return f"The billing report gives the state of {record.number} as unknown, whatever was paid."
        return policy_fault(said)
    if said.label not in _SOURCE:
        return None
    source = _SOURCE[said.label]
    if not isinstance(record, Payment | Invoice | Payout):
        return f"No billing report was received, so nothing is known of the {source}."
    if record.from_billing and (situation.is_stale(record) or not record.state_word):
        return f"The billing report gives the {source} as unknown."
    if (
        said.label is Label.PAYMENT_SETTLED
        and isinstance(record, Invoice)
        and record.amount_paid
        and record.amount_paid.value
    ):
        return None
    agreeing = set(
        said.states if said.states and isinstance(record, Invoice) else _AGREES.get((said.label, type(record)), ())
    )
    narrowed = agreeing.intersection(state for label in said.qualifiers for state in _NARROWED_TO.get(label, ()))
    return None if record.state in (narrowed or agreeing) else f"The receipt gives the {source} as {record.state_word}."
