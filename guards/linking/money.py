"""Link what is said of a claim payment, a payment of premium or an invoice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from guards.english import cues
from guards.english.dates import Day
from guards.english.money import Amount
from guards.english.payees import is_paid_to_a_firm, payees_named
from guards.english.references import code_of
from guards.english.states import InvoiceState
from guards.english.values import ValueMention, fits_any
from guards.english.words import stems
from guards.linking.dating import days_of, is_dated, qualifiers_of
from guards.linking.losses import claim_subjects
from guards.linking.own_words import repeated_state
from guards.linking.statements import Statement
from guards.linking.subjects import Meanings, Sides, Subjects, best, named, narrowed, said
from guards.reading.labels import Label
from guards.reading.phrases import Assertion, Phrase
from guards.records.types import Claim, Draft, Invoice, Money, Payment, Payout, Record

_OF_PREMIUM = {Label.PAID_OUT: Label.PAYMENT_SETTLED, Label.NOT_PAID_OUT: Label.PAYMENT_UNSETTLED}


def link_payout(assertion: Assertion, sides: Sides) -> Meanings:
    words, known = assertion.sentence.words, sides.known
    only_billing = known.all(Payment) and not known.all(Claim) and not (words | stems(known.question)) & cues.A_CLAIM
    is_premium = assertion.phrase.words & cues.PREMIUM and not assertion.phrase.words & cues.A_CLAIM
    if (is_premium or (only_billing and assertion.phrase.words & cues.SAYS_PAID)) and not known.all(Payout):
        return link_billing(replace(assertion, label=_OF_PREMIUM[assertion.label]), sides)
    if _only_names_a_payment(assertion, sides):
        return []
    claims = claim_subjects(assertion, sides)
    codes = {name for claim in claims.records if claim for name in claim.names}
    payouts = [
        one for one in known.all(Payout) if code_of(one.claim_number) in codes or not (codes and one.claim_number)
    ]
    payouts = [one for one in payouts if not _denies_another_payee(assertion, one, sides)]
    if payouts := named(assertion.phrase, known.all(Payout)) or payouts:
        return _meanings(assertion, _among(assertion, payouts, sides), sides)
    if not any(isinstance(claim, Claim) for claim in claims.records) or assertion.phrase.words & cues.REFUND:
        # The money may be premium that went back.
        claims = Subjects([*claims.records, *known.all(Payment)], certain=False)
    return _meanings(assertion, claims, sides)


def _only_names_a_payment(assertion: Assertion, sides: Sides) -> bool:
    """As "there is a payment of $90" does, where the sentence goes on to say that it has not been sent."""
    unsent = (one for one in sides.reading.asserted(Label.NOT_PAID_OUT) if one.sentence is assertion.sentence)
    is_silent = assertion.label is Label.PAID_OUT and not assertion.phrase.words & cues.PAYS
    return is_silent and any(Label.PAYMENT_PENDING in one.qualifiers and not one.phrase.mentions for one in unsent)


def _denies_another_payee(assertion: Assertion, payout: Payout, sides: Sides) -> bool:
    """ "Nothing has gone to a builder" denies no payment to someone else."""
    payees = payees_named(assertion.phrase.text)
    if assertion.label is not Label.NOT_PAID_OUT or not (payees and payout.payee):
        return False
    is_reported = sides.reading.asserted(Label.PAID_OUT) and stems(payout.payee) & sides.reading.whole.words
    is_nobody_known = all(one.startswith(("a ", "an ")) for one in payees)
    return bool(is_reported or is_nobody_known) and not stems(payout.payee) & assertion.phrase.words


def link_billing(assertion: Assertion, sides: Sides) -> Meanings:
    known, words = sides.known, assertion.sentence.words
    is_invoice = assertion.label in (Label.INVOICE_PAID, Label.INVOICE_UNPAID)
    records: Sequence[Money] = known.all(Invoice) if is_invoice else known.all(Payment)
    is_premium = bool(assertion.phrase.words & cues.PREMIUM)
    if (not is_premium and any(map(known.just_received, known.all(Payout)))) or not (records or is_premium):
        records = [*records, *known.all(Payout)]
    if not is_invoice and not records:
        # With no word of payments, what was paid on an invoice is one.
        records = [one for one in known.all(Invoice) if not one.from_billing]
    if not records and known.all(Draft) and not (words | stems(known.question)) & cues.MONEY:
        return []  # "It has cleared", said of a file.
    return _meanings(assertion, _among(assertion, records, sides), sides)


def _among(assertion: Assertion, records: Sequence[Money], sides: Sides) -> Subjects[Record]:
    def by_value(phrase: Phrase, among: Sequence[Money]) -> list[Money]:
        return best(among, lambda one: sum(_has(one, mention, sides) for mention in phrase.mentions))

    def by_words(phrase: Phrase, among: Sequence[Money]) -> list[Money]:
        return best(among, lambda one: len(phrase.words & one.words))

    subjects = narrowed(assertion, records, by_value, by_words)
    # "Nothing has been paid" is said of them all.
    words, is_plain = assertion.phrase.words, assertion.label is Label.NOT_PAID_OUT and not assertion.qualifiers
    return (
        Subjects(subjects.records)
        if is_plain and words & cues.NONE_AT_ALL and not words & cues.FURTHER_ONE
        else subjects
    )


def _has(record: Money, mention: ValueMention, sides: Sides) -> bool:
    match mention.value:
        case Amount() as amount:
            return any(isinstance(one.value, Amount) and amount.fits(one.value) for one in record.facts)
        case Day() as day if isinstance(record.when, datetime):
            return fits_any(day, days_of(record.when, sides))
        case Day() as day if record.when:
            return day.fits(Day.of(record.when))
    return False


def _meanings(assertion: Assertion, subjects: Subjects[Record], sides: Sides) -> Meanings:
    def statements(record: Record | None) -> Iterator[Statement]:
        qualifiers = qualifiers_of(assertion, record, sides)
        if assertion.label is Label.NOT_PAID_OUT and assertion.phrase.words & cues.CLEARED:
            qualifiers |= {Label.CASHED}
        details = {"states": _invoice_states(assertion), "to_a_firm": is_paid_to_a_firm(assertion.phrase.text)}
        yield said(assertion, record, qualifiers=qualifiers, dated=is_dated(record, sides), **details)
        yield from repeated_state(assertion, record, sides)

    return subjects.meanings(statements)


def _invoice_states(assertion: Assertion) -> frozenset[InvoiceState]:
    """Nothing is owed on a void invoice, though it was never paid."""
    words = assertion.phrase.words
    if assertion.label is Label.INVOICE_PAID and words & cues.NONE_AT_ALL and not words & cues.SAYS_PAID:
        return frozenset([InvoiceState.PAID, InvoiceState.VOID])
    if assertion.label is Label.INVOICE_UNPAID and words & cues.OWING and not words & cues.NEGATION:
        return frozenset([InvoiceState.OPEN, InvoiceState.OVERDUE])
    return frozenset()
