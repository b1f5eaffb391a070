"""Link each value in a reply to its record and its role."""

from collections.abc import Iterator
from dataclasses import replace

from guards.english import cues
from guards.english.addresses import FileName
from guards.english.dates import Day
from guards.english.money import Amount
from guards.english.references import Reference
from guards.english.roles import ValueRole, as_statement
from guards.english.text import sentences
from guards.english.times import Period
from guards.english.values import Person, ValueMention, find_values, fits_any
from guards.english.words import content
from guards.linking.derived import derived_values, in_the_replys_terms
from guards.linking.rivals import rivals_of
from guards.linking.statements import Figure
from guards.linking.subjects import Sides
from guards.reading.labels import Label
from guards.reading.phrases import Clause
from guards.records.types import Claim, Decision, Payout, Record

# The roles of the facts that a value may stand for, beside its own and those that have none.
_AKIN = {
    ValueRole.PREMIUM: {ValueRole.AMOUNT_DUE, ValueRole.AMOUNT_PAID, ValueRole.FEE},
    ValueRole.AMOUNT_DUE: {ValueRole.PREMIUM, ValueRole.AMOUNT_PAID, ValueRole.FEE},
    ValueRole.PAYOUT: {ValueRole.LIMIT, ValueRole.AMOUNT_PAID},
    ValueRole.FEE: {ValueRole.PREMIUM, ValueRole.AMOUNT_DUE},
    ValueRole.LIMIT: {ValueRole.PAYOUT},
    ValueRole.DUE: {ValueRole.END, ValueRole.PAID},
    ValueRole.END: {ValueRole.DUE},
}
# In a clause that asserts one of these, an amount is given as the insurer's own.
_CONFIRMING = {
    Label.COVERED,
    Label.PAID_OUT,
    Label.PAYMENT_SETTLED,
    Label.PAYMENT_REFUNDED,
    Label.INVOICE_PAID,
    Label.INVOICE_UNPAID,
    Label.TERMS,
}


def link_figures(sides: Sides) -> Iterator[Figure]:
    for clause, mention in (*_mentioned(sides), *_confirmed(sides)):
        yield _figure(replace(mention, role=_role(mention, clause, sides)), clause, sides)


def _mentioned(sides: Sides) -> Iterator[tuple[Clause, ValueMention]]:
    reading = sides.reading
    for clause in reading.clauses:
        for mention in clause.phrase.mentions:
            if not (
                isinstance(mention.value, FileName)
                or mention.span in reading.made_up
                or _is_small_talk(mention, clause)
            ):
                yield clause, mention


def _confirmed(sides: Sides) -> Iterator[tuple[Clause, ValueMention]]:
    """A bare "Yes" confirms the value that was asked about, unless the reply gives one of its own."""
    reading, question = sides.reading, sides.known.question
    if not (reading.clauses and question.endswith("?") and sentences(question)):
        return
    opening, given = reading.clauses[0], {type(one.value) for one in reading.whole.mentions}
    if opening.phrase.words & cues.YES and content(opening.sentence.words) <= cues.ANSWERS:
        for asked in find_values(as_statement(question[sentences(question)[-1][0] :]), sides.known.numbers):
            if asked.role and type(asked.value) not in given:
                yield opening, replace(asked, span=opening.span)


def _is_small_talk(mention: ValueMention, clause: Clause) -> bool:
    """As "enjoy the match on Saturday" and "keep the cat in for two weeks" are."""
    value, words = mention.value, clause.sentence.words
    if mention.role or clause.labels - {Label.SAFETY}:
        return False
    if isinstance(value, Day):
        return not (value.day or value.month or value.year or words & cues.SCHEDULED)
    return isinstance(value, Period) and not words & (cues.PROCESS | cues.SCHEDULED)


def _role(mention: ValueMention, clause: Clause, sides: Sides) -> ValueRole:
    """What the words beside it say, or else what its clause asserts."""
    if mention.role is ValueRole.OBSERVED or mention.span in sides.reading.echoed:
        return ValueRole.NONE
    if isinstance(mention.value, Amount) and Label.PAID_OUT in clause.labels and sides.known.all(Payout):
        return mention.role or ValueRole.PAYOUT
    if isinstance(mention.value, Person) and Label.STAGE_ASSIGNED in clause.labels:
        return ValueRole.HANDLER if any(claim.handler for claim in sides.known.all(Claim)) else mention.role
    return mention.role


def _figure(mention: ValueMention, clause: Clause, sides: Sides) -> Figure:
    known, value, role = sides.known, mention.value, mention.role
    records = _possible_sources(mention, clause, sides)
    facts = frozenset().union(*(record.facts for record in records))
    holder = next((record for record in records if role and any(one.role is role for one in record.facts)), None)
    if role and (holder or isinstance(value, Amount)):
        facts = frozenset(one for one in facts if one.role in (role, ValueRole.NONE, *_AKIN.get(role, ())))
    if _may_be_the_customers(mention, clause, holder, sides):
        facts |= known.typed
    held = [*in_the_replys_terms(facts, value, sides)]
    if fits_any(value, held):
        return Figure(mention.span, value, role, tuple(held), holder, is_misplaced=False)
    held += derived_values(mention, records, sides, has_a_holder=bool(holder))
    anywhere = known.typed.union(*(record.facts for record in known.records.values()))
    if role in (ValueRole.DEDUCTIBLE, ValueRole.LIMIT):
        holder = holder or next((record for record in records if isinstance(record, Decision)), None)
    return Figure(
        mention.span, value, role, tuple(held), holder, fits_any(value, in_the_replys_terms(anywhere, value, sides))
    )


def _possible_sources(mention: ValueMention, clause: Clause, sides: Sides) -> list[Record]:
    known, value = sides.known, mention.value
    records = [*known.records.values(), *known.passages]
    if isinstance(value, Reference) or Label.PAST in clause.labels or clause.phrase.words & cues.EARLIER:
        records += known.replaced
    if mention.role is ValueRole.PAYOUT and Label.PAID_OUT in clause.labels and known.all(Payout):
        # What was approved is not what was paid.
        records = [record for record in records if not isinstance(record, Decision)]
    rivals = rivals_of(mention, clause, sides) if mention.role or isinstance(value, Amount | Person) else set()
    return [record for record in records if record.key not in rivals]


def _may_be_the_customers(mention: ValueMention, clause: Clause, holder: Record | None, sides: Sides) -> bool:
    """The customer's own value may be repeated, and never confirmed as the insurer's."""
    if mention.span in sides.reading.echoed or clause.asks or clause.phrase.words & cues.SETS_ASIDE:
        return True
    if isinstance(mention.value, Amount):
        return mention.role in (ValueRole.NONE, ValueRole.FEE) and not clause.labels & _CONFIRMING
    if isinstance(mention.value, Period):
        return Label.TERMS not in clause.labels
    return mention.role is ValueRole.LOSS or not (holder or mention.role is ValueRole.HANDLER)
