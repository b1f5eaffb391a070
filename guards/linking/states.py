"""Link what is said of a claim's stage, its filing, and a policy's state."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial

from guards.english import cues, likeness
from guards.english.roles import ValueRole
from guards.english.states import PolicyState, endings_named, stages_named
from guards.english.values import Person
from guards.english.vocabulary import PRODUCTS
from guards.english.words import kinds, spaced, stems
from guards.linking.dating import is_dated, qualifiers_of
from guards.linking.losses import claim_subjects
from guards.linking.own_words import repeated_state
from guards.linking.statements import Statement
from guards.linking.subjects import Meanings, Sides, Subjects, best, named, said
from guards.linking.topic import describes
from guards.reading.labels import Label
from guards.reading.phrases import Assertion, Phrase, Place, Quotation
from guards.records.types import Billing, Claim, Draft, Handoff, Policy, Record, Stated


def link_stage(assertion: Assertion, sides: Sides) -> Meanings:
    # "I've booked the inspection" reports a deed, which has its own link.
    is_ours = assertion.label is Label.STAGE_OTHER and likeness.is_own_deed(assertion.phrase.text)
    if is_ours and sides.reading.also_asserts(assertion, Label.DONE):
        return []
    states = stages_named(assertion.phrase.words) or stages_named(assertion.sentence.words)
    subjects = claim_subjects(assertion, sides)
    if subjects.records == [None] and not assertion.phrase.references:
        handled = [
            one for one in sides.known.all(Claim) if one.handler and stems(one.handler) <= assertion.phrase.words
        ]
        subjects = Subjects(handled or [None], certain=False)
    if _only_names_the_handler(assertion):
        assertion = replace(assertion, qualifiers=assertion.qualifiers | {Label.PAST})
    if not any(isinstance(record, Claim | Draft) for record in subjects.records) and not assertion.phrase.references:
        # A routed question and an unknown billing source are "under review" too.
        waiting = [record for record in sides.known.established if isinstance(record, Handoff | Billing)]
        subjects = Subjects([*subjects.records, *waiting], certain=False)
    return subjects.meanings(partial(_at_any_time, assertion, sides, states))


def _only_names_the_handler(assertion: Assertion) -> bool:
    """As "your adjuster, Ann Lee," does. It does not say that this is how things stand today."""
    own = assertion.phrase
    has_a_name = any(isinstance(mention.value, Person) for mention in own.mentions)
    return assertion.label is Label.STAGE_ASSIGNED and has_a_name and not own.words & cues.HANDLES


def _at_any_time(
    assertion: Assertion, sides: Sides, states: frozenset[StrEnum], record: Record | None
) -> Iterator[Statement]:
    """What is said of the past may be true of a record that a later one replaced."""
    qualifiers = qualifiers_of(assertion, record, sides)
    earlier = [old for old in sides.known.replaced if record and old.key == record.key and Label.PAST in qualifiers]
    for one in (record, *earlier):
        yield said(assertion, one, qualifiers=qualifiers, dated=is_dated(one, sides), states=states)
        yield from repeated_state(assertion, one, sides)


def link_guess(assertion: Assertion, sides: Sides) -> Meanings:
    if assertion.phrase.words & cues.MAY and assertion.phrase.words & cues.CHANGED:
        return []
    discussed = [record for record in sides.topic.records if isinstance(record, Claim | Policy)]
    subjects = (
        named(assertion.sentence, sides.known.established)
        or discussed
        or [*sides.known.all(Policy), *sides.known.all(Claim)][-1:]
    )
    return [[said(assertion, record)] for record in subjects]


def link_filing(assertion: Assertion, sides: Sides) -> Meanings:
    if likeness.is_an_instruction_to_file(assertion.phrase.text):
        return []
    known = sides.known

    def statements(record: Record | None) -> Iterator[Statement]:
        # Beside a draft or a further loss, like words may mean that one, so only the claim's number will do.
        is_alone = not known.all(Draft) and not sides.topic.new_loss
        is_meant = record is not None and bool(
            named(assertion.phrase, [record])
            or (is_alone and (describes(assertion.phrase.words, record.words) or known.just_received(record)))
        )
        yield said(assertion, record, cited=is_meant)

    return claim_subjects(assertion, sides).meanings(statements)


def link_policy(assertion: Assertion, sides: Sides) -> Meanings:
    states = endings_named(assertion.phrase.text)
    gives_its_term = any(mention.role in (ValueRole.START, ValueRole.END) for mention in assertion.sentence.mentions)
    if assertion.label is Label.POLICY_ACTIVE:
        # "It was active until 1 March" is true of a policy that has since ended.
        has_ended = Label.PAST in assertion.qualifiers and gives_its_term
        states = frozenset(PolicyState) - {PolicyState.UNKNOWN} if has_ended else frozenset()
    return policy_subjects(assertion, sides).meanings(partial(_at_any_time, assertion, sides, states))


def policies_described(phrase: Phrase, policies: Sequence[Policy]) -> list[Policy]:
    products = kinds(phrase.words, PRODUCTS)
    of_the_kind = best(policies, lambda one: bool(products & kinds(one.words, PRODUCTS) or phrase.words & one.words))
    # A boat and a car are of one kind, and a product's own word tells them apart.
    by_own_word = best(of_the_kind, lambda one: bool(phrase.words & one.words))
    return by_own_word if by_own_word and len(products) == 1 else of_the_kind


def policy_subjects(place: Place, sides: Sides) -> Subjects[Policy]:
    policies, own = sides.known.all(Policy), place.phrase
    about_all = bool(own.words & cues.EVERY)
    for phrase in place.in_sentence() if about_all else place.outward():
        if found := named(phrase, policies):
            return Subjects(found)
        if any(reference.kind == "policy" for reference in phrase.references):
            return Subjects([None])
        if (products := kinds(phrase.words, PRODUCTS)) or any(phrase.words & one.words for one in policies):
            found = policies_described(phrase, policies) or [one for one in policies if not kinds(one.words, PRODUCTS)]
            if found or (phrase is own and own.words & cues.A_POLICY):
                return Subjects(
                    found or [None], certain=about_all or (phrase is own and len(products) > 1 and "and" in own.words)
                )
    discussed = [record for record in sides.topic.records if isinstance(record, Policy)]
    if own.words & cues.BOTH and len(discussed) < 2:
        return Subjects(policies if len(policies) > 1 else [None])
    return Subjects(discussed or policies or [None], certain=about_all)


def link_quoted_state(quotation: Quotation, sides: Sides) -> Meanings:
    """A state's own word may be quoted of the record that has it."""
    holders = [
        one for one in sides.known.established if isinstance(one, Stated) and spaced(one.state_word) == quotation.quoted
    ]
    others = named(quotation.phrase, [one for one in sides.known.established if type(one) is type(holders[0])])
    if others and not any(one in holders for one in others):
        return [[Statement(Label.STAGE_OTHER, frozenset(), None)]]
    past = frozenset([Label.PAST])
    return [[Statement(None, past, one, repeats=True, dated=is_dated(one, sides)) for one in holders]]
