"""Which records the conversation is about, and whether the customer has raised a loss that none of them holds."""

from dataclasses import dataclass

from guards.english import cues
from guards.english.vocabulary import PERILS, THINGS
from guards.english.words import Words, kinds, stems, topic_words, union
from guards.records.known import Known, Message
from guards.records.types import Claim, Draft, Handoff, Record

_MESSAGES_LOOKED_BACK = 10


@dataclass(frozen=True, slots=True)
class Topic:
    records: tuple[Record, ...] = ()
    new_loss: Words = frozenset()


def topic_of(known: Known) -> Topic:
    for message in reversed(known.messages[-_MESSAGES_LOOKED_BACK:]):
        topic = _topic_in(message, known)
        if topic.records or topic.new_loss:
            return topic
    return Topic(tuple(known.established[-1:]))


def _topic_in(message: Message, known: Known) -> Topic:
    codes = {reference.code for reference, _ in known.numbers.known(message.text)}
    meant = [record for record in known.established if record.key in message.lookups or record.names & codes]
    records = list({one.key: one for record in meant for one in (known.claim_of(record) or record, record)}.values())
    words = topic_words(message.text)
    if claims := [record for record in records if isinstance(record, Claim)]:
        explained = union(loss_words(claim, known) for claim in claims)
        # "My stolen car" may be "theft of a Fiesta from the driveway".
        is_same_peril = kinds(words, PERILS) & kinds(explained, PERILS) and not stems(message.text) & cues.FURTHER
        strange = not is_same_peril and all(
            claim.loss and is_another_loss(words, loss_words(claim, known)) for claim in claims
        )
        return Topic(tuple(records), (words & cues.LOSS_WORDS) - explained if strange else frozenset())
    if any(isinstance(record, Draft) for record in records):
        return Topic(tuple(records))
    losses = [(claim, loss_words(claim, known)) for claim in (*known.all(Claim), *known.all(Draft))]
    described = [claim for claim, loss in losses if describes(words, loss)]
    unexplained = words - union(loss for _, loss in losses)
    is_strange = all(is_another_loss(words, loss) for _, loss in losses) if described else unexplained & cues.LOSS_WORDS
    if unexplained and (is_strange or stems(message.text) & cues.FURTHER):
        return Topic(tuple(records), unexplained)
    return Topic(tuple(records or described))


def loss_words(record: Record, known: Known) -> Words:
    if isinstance(record, Claim):
        return record.words | union(decision.words for decision in known.decisions_on(record))
    return record.words if isinstance(record, Draft | Handoff) else frozenset()


def _things(words: Words) -> set[str]:
    return kinds(words - cues.PLACES, THINGS) | ({"vehicle"} if words & PERILS["collision"] else set())


def describes(words: Words, loss: Words) -> int:
    """How strongly the words point to a loss. A word of its own counts twice as much as one of the same kind."""
    return (
        2 * len(words & loss)
        + len(kinds(words, PERILS) & kinds(loss, PERILS))
        + len(_things(words) & _things(loss) & {"vehicle"})
    )


def is_another_loss(words: Words, loss: Words) -> bool:
    """Whether the words name a peril, or a kind of thing, that the loss does not have."""
    perils, own_perils = kinds(words, PERILS), kinds(loss, PERILS)
    things, own_things = _things(words), _things(loss)
    if perils and own_perils and not perils & own_perils:
        return True
    return bool(things and own_things and not things & own_things and not words & loss)
