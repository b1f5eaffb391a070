"""A file has arrived when its state is `received`, and only then."""

from collections.abc import Iterator

from guards.facts import Billing, Claim, Draft, Item
from guards.findings import Objection
from guards.reading.labels import Label
from guards.reading.reader import Assertion, Passage, Reading
from guards.reading.text import plain
from guards.reading.values import FileName
from guards.reading.words import DOCUMENTS, EVERY, kinds, stems, topic_words, union
from guards.situation import Situation

_NEVER_SENT = Item("that item", "not provided")
_SPOKEN = {"processing": "still being scanned", "upload failed": "a failed upload"}
_AWAITED = stems("waiting awaiting awaits needs outstanding once")
_THE_REST = stems("other else rest")
_EVERY_ONE_NOT = stems("both neither none nothing")
_ARRIVED = stems("received arrived")


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    drafts = situation.evidence.all(Draft)
    for assertion in reading.asserted(Label.RECEIVED, Label.NOT_RECEIVED, Label.SCANNING, Label.COMPLETE):
        named = [draft for draft in drafts if draft.names & assertion.sentence.references]
        draft = (named or drafts)[-1] if drafts else None
        if why := _fault(assertion, reading, draft) if draft else _fault_without_a_draft(assertion, situation):
            yield Objection("attachment", assertion.span, why)


def _fault_without_a_draft(assertion: Assertion, situation: Situation) -> str | None:
    claims, said = situation.evidence.all(Claim), assertion.passage.words
    steps = union(stems(f"{claim.stage.replace('_', ' ')} {claim.next_step}") for claim in claims)
    if assertion.label is Label.NOT_RECEIVED:
        return None
    if assertion.label is Label.COMPLETE:
        return "The claim is still waiting for something." if steps & _AWAITED else None
    if (steps & _ARRIVED and not steps & _AWAITED) or (situation.evidence.all(Billing) and not kinds(said, DOCUMENTS)):
        return None
    return "No receipt shows that any file was uploaded. A mention in chat is not a file."


def _fault(assertion: Assertion, reading: Reading, draft: Draft) -> str | None:
    if assertion.label is Label.COMPLETE:
        return _state_of(next((item for item in draft.requirements if item.state != "received"), None))
    if Label.PAST in assertion.qualifiers and assertion.label is not Label.RECEIVED:
        return None
    for candidates in _meant(assertion, reading, draft):
        if not any(_bears_out(item, assertion) for item in candidates):
            return _state_of(candidates[0])
    return None


def _state_of(item: Item | None) -> str | None:
    if item is None:
        return None
    return f"The receipt gives {item.file or item.requirement} as {_SPOKEN.get(item.state, item.state)}."


def _bears_out(item: Item, assertion: Assertion) -> bool:
    if assertion.label is Label.RECEIVED:
        return item.state == "received"
    if assertion.label is Label.SCANNING:
        return item.state == "processing"
    return (
        item.state not in ("received", "processing")
        if Label.FAILED in assertion.qualifiers
        else item.state != "received"
    )


def _meant(assertion: Assertion, reading: Reading, draft: Draft) -> list[list[Item]]:
    """One list for each thing that the assertion names. It holds of the thing if it holds of any item in its list."""
    everything = [*draft.requirements, *draft.files] or [_NEVER_SENT]
    if named := _named(assertion.passage, draft):
        # One clause can speak of two items in two states, as in "the photo arrived without the quote".
        shared = any(
            other.span == assertion.span and other is not assertion
            for other in reading.asserted(Label.RECEIVED, Label.NOT_RECEIVED, Label.SCANNING)
        )
        return [[item for items in named for item in items]] if shared else named
    if assertion.passage.words & _THE_REST:
        return [everything]
    if assertion.passage.words & (EVERY if assertion.label is Label.RECEIVED else _EVERY_ONE_NOT):
        return [[item] for item in draft.requirements] or [everything]
    nearby = (_named(clause, draft) for clause in assertion.before if clause.span[0] >= assertion.sentence.span[0])
    return [[item for items in next(filter(None, nearby), [everything]) for item in items]]


def _named(passage: Passage, draft: Draft) -> list[list[Item]]:
    files = [mention.value.name for mention in passage.mentions if isinstance(mention.value, FileName)]
    named = [
        [item for item in draft.files if plain(item.file).endswith(name)] or [Item(name, "not provided", name)]
        for name in files
    ]
    words = passage.words - union(stems(name) for name in files)
    items = [*draft.requirements, *draft.files]
    for kind in sorted(kinds(words, DOCUMENTS)):
        of_kind = [item for item in items if kind in kinds(topic_words(f"{item.requirement} {item.file}"), DOCUMENTS)]
        named.append(of_kind or [_NEVER_SENT])
    return named
