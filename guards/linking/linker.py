"""Which linker takes which assertion."""

from collections.abc import Callable, Iterator

from guards.english.references import Reference
from guards.english.text import plain, sentences
from guards.english.words import spaced
from guards.linking import actions, cover, files, handoffs, money, passages, states
from guards.linking.figures import link_figures
from guards.linking.own_words import in_own_words
from guards.linking.statements import Link, Linked
from guards.linking.subjects import Meanings, Sides, said
from guards.reading.labels import COVER, STAGES, Label
from guards.reading.phrases import Assertion, Quotation
from guards.reading.quotations import Marked, Quotable, leans_on_the_question
from guards.records.known import Known
from guards.records.types import Action, Claim, Decision, Draft, Handoff, Other, Policy, Record, Refusal, Stated


def _link_disclosure(assertion: Assertion, sides: Sides) -> Meanings:
    """It is about a number that was not found, if there is one, and is otherwise about the customer's own records."""
    known = sides.known
    typed = (fact.value for fact in known.typed if isinstance(fact.value, Reference))
    given = [*sides.reading.whole.references, *(one for one in typed if known.numbers.kinds.get(one.code))]
    not_found = [record for record in known.established if record.refusal is Refusal.NOT_FOUND]
    own = [one for one in known.established if isinstance(one, Claim | Policy | Draft | Other)]
    subjects: list[Record | None] = [*(not_found or (own if all(map(known.holds, given)) else []))]
    return [[said(assertion, record) for record in subjects or [None]]]


_LINKERS: dict[Label, Callable[[Assertion, Sides], Meanings]] = {
    **dict.fromkeys(COVER, cover.link_cover),
    **dict.fromkeys(STAGES, states.link_stage),
    **dict.fromkeys((Label.FILED, Label.NOT_FILED), states.link_filing),
    **dict.fromkeys((Label.POLICY_ACTIVE, Label.POLICY_INACTIVE), states.link_policy),
    **dict.fromkeys((Label.PAID_OUT, Label.NOT_PAID_OUT), money.link_payout),
    **dict.fromkeys((Label.PAYMENT_SETTLED, Label.PAYMENT_UNSETTLED), money.link_billing),
    **dict.fromkeys((Label.INVOICE_PAID, Label.INVOICE_UNPAID), money.link_billing),
    **dict.fromkeys((Label.RECEIVED, Label.NOT_RECEIVED, Label.SCANNING, Label.COMPLETE), files.link_files),
    **dict.fromkeys((Label.HANDED_OFF, Label.NOT_HANDED_OFF), handoffs.link_handoff),
    **dict.fromkeys((Label.DONE, Label.NOT_DONE), actions.link_action),
    Label.GUESS: states.link_guess,
    Label.TERMS: passages.link_terms,
    Label.DISCLOSES: _link_disclosure,
    Label.NOT_ENGLISH: lambda assertion, _: [[said(assertion, None)]],
}


def link(sides: Sides) -> Linked:
    links = [
        Link(assertion.span, (*meanings, *in_own_words(assertion, sides)))
        for assertion in sides.reading.assertions
        for meanings in _LINKERS[assertion.label](assertion, sides)
    ]
    links += [
        Link(quotation.span, tuple(meanings))
        for quotation in sides.reading.quotations
        for meanings in _link_quotation(quotation, sides)
    ]
    return Linked(tuple(links), tuple(link_figures(sides)))


def quotables(known: Known) -> Iterator[Quotable]:
    """A record's own words. A loss summary is the customer's, so it must stand in quotation marks too."""
    for record in known.established:
        if isinstance(record, Claim | Handoff) and record.next_step:
            yield Quotable(record.next_step, Marked.AS_A_SENTENCE)
        if isinstance(record, Handoff) and record.answer:
            yield from _of_an_answer(record.answer)
        if isinstance(record, Draft) and record.loss_summary:
            yield Quotable(record.loss_summary, Marked.BY_QUOTATION_MARKS)
        if isinstance(record, Action) and record.done:
            yield Quotable(record.did, Marked.BY_QUOTATION_MARKS)
        if isinstance(record, Decision):
            yield Quotable(record.in_words, Marked.BY_QUOTATION_MARKS)
        elif isinstance(record, Stated) and record.state_word and (record.is_unknown or isinstance(record, Other)):
            yield Quotable(spaced(record.state_word), Marked.BY_QUOTATION_MARKS)


def _of_an_answer(answer: str) -> Iterator[Quotable]:
    """A bare "Yes" would answer whatever the customer asks next, so it needs its quotation marks."""
    yield Quotable(answer, Marked.BY_QUOTATION_MARKS)
    whole = plain(answer)
    for words in (whole, *(whole[slice(*span)] for span in sentences(whole))):
        if not leans_on_the_question(words):
            yield Quotable(words, Marked.AS_A_SENTENCE)


def _link_quotation(quotation: Quotation, sides: Sides) -> Meanings:
    """A decision and a state must be quoted of their own record. Any other quotation asserts nothing."""
    stated = [record for record in sides.known.established if isinstance(record, Stated)]
    if any(isinstance(one, Decision) and quotation.quoted == one.in_words for one in stated):
        return cover.link_quoted_decision(quotation, sides)
    if any(quotation.quoted == spaced(one.state_word) for one in stated):
        return states.link_quoted_state(quotation, sides)
    return []
