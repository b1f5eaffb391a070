"""Link what is said of a file or a required item."""

from collections.abc import Sequence
from dataclasses import replace

from guards.english import cues
from guards.english.addresses import FileName
from guards.english.likeness import awaits_something
from guards.english.states import MaterialState, Stage
from guards.english.text import plain
from guards.english.vocabulary import DOCUMENTS
from guards.english.words import kinds, spaced, stems, topic_words, union
from guards.linking.money import link_billing
from guards.linking.subjects import Meanings, Sides, named, said
from guards.reading.labels import Label
from guards.reading.phrases import Assertion, Phrase
from guards.records.types import Claim, Draft, Material, Other, Payment

_NEVER_SENT = Material("that item", MaterialState.MISSING, "not provided")


def link_files(assertion: Assertion, sides: Sides) -> Meanings:
    drafts = sides.known.all(Draft)
    draft = (named(assertion.sentence, drafts) or drafts)[-1] if drafts else _listed_by_own_tools(sides)
    if draft is None:
        return _without_files(assertion, sides)
    if assertion.label is Label.COMPLETE:
        if sides.reading.also_asserts(assertion, Label.NOT_RECEIVED):
            return []
        return [[said(assertion, draft, item=item)] for item in draft.requirements]
    return [[said(assertion, draft, item=item) for item in items] for items in _meant(assertion, sides, draft)]


def _listed_by_own_tools(sides: Sides) -> Draft | None:
    """Other records whose states are those of a file, as if one draft held them."""
    items = tuple(_described(one.as_material, one) for one in sides.known.all(Other) if one.as_material)
    return Draft(requirements=items) if items else None


def _described(item: Material, record: Other) -> Material:
    """Where a mapping calls each of them "document", the result's other words tell them apart."""
    return item if topic_words(item.requirement) - cues.UPLOAD else replace(item, requirement=record.about)


def _without_files(assertion: Assertion, sides: Sides) -> Meanings:
    known = sides.known
    if assertion.label is Label.RECEIVED and known.all(Payment) and not kinds(assertion.phrase.words, DOCUMENTS):
        return link_billing(replace(assertion, label=Label.PAYMENT_SETTLED), sides)
    steps = [(claim, f"{spaced(claim.state_word)} {claim.next_step}".lower()) for claim in known.all(Claim)]
    waiting = [claim for claim, step in steps if claim.state is Stage.AWAITING_EVIDENCE or awaits_something(step)]
    if assertion.label is Label.COMPLETE:
        return [[said(assertion, claim, item=_NEVER_SENT)] for claim in named(assertion.sentence, waiting) or waiting]
    arrived = [claim for claim, step in steps if stems(step) & cues.ARRIVED and claim not in waiting]
    return [[said(assertion, claim, repeats=True) for claim in arrived] or [said(assertion, None)]]


def _meant(assertion: Assertion, sides: Sides, draft: Draft) -> list[list[Material]]:
    """One list for each thing that the assertion names. It holds of the thing if it holds of any item in its list."""
    everything = [*draft.requirements, *draft.files] or [_NEVER_SENT]
    any_file = assertion.label is not Label.NOT_RECEIVED or Label.FAILED in assertion.qualifiers
    if things := _named(assertion.phrase, draft, any_file=any_file):
        # One clause can speak of two items in two states, as in "the photo arrived without the quote".
        others = sides.reading.asserted(Label.RECEIVED, Label.NOT_RECEIVED, Label.SCANNING)
        is_shared = any(_overlaps(other, assertion) and other is not assertion for other in others)
        return [_flat(things)] if is_shared else things
    if assertion.phrase.words & cues.THE_REST:
        return [everything]
    if assertion.phrase.words & (cues.EVERY if assertion.label is Label.RECEIVED else cues.EVERY_ONE_NOT):
        return [[item] for item in draft.requirements] or [everything]
    nearby = (_named(clause, draft, any_file=any_file) for clause in assertion.earlier_in_sentence)
    return [_flat(next(filter(None, nearby), [everything]))]


def _overlaps(one: Assertion, other: Assertion) -> bool:
    return one.span[0] < other.span[1] and other.span[0] < one.span[1]


def _flat(things: Sequence[list[Material]]) -> list[Material]:
    return [item for items in things for item in items]


def _named(phrase: Phrase, draft: Draft, *, any_file: bool) -> list[list[Material]]:
    items = [*draft.requirements, *draft.files]
    files = [mention.value.name for mention in phrase.mentions if isinstance(mention.value, FileName)]
    things = [
        [item for item in items if plain(item.file).endswith(name)] or [replace(_NEVER_SENT, file=name)]
        for name in files
    ]
    for kind in sorted(kinds(phrase.words - union(map(stems, files)), DOCUMENTS)):
        of_kind = [item for item in items if kind in kinds(topic_words(f"{item.requirement} {item.file}"), DOCUMENTS)]
        # A requirement that a second upload met is not missing, though the first one failed.
        required = [item for item in of_kind if not item.file and not any_file]
        things.append(required or of_kind or [_NEVER_SENT])
    # An item of no known kind, such as a clinical history, is named by all of its own words.
    strange = (item for item in draft.requirements if not kinds(topic_words(item.requirement), DOCUMENTS))
    return things + [
        [item] for item in strange if frozenset() < topic_words(item.requirement) - cues.UPLOAD <= phrase.words
    ]
