"""Which records the conversation is about, and whether the customer has raised a loss that none of them holds."""

from dataclasses import dataclass

from guards.evidence import Evidence, Message
from guards.facts import Claim, Draft, Handoff, Record
from guards.reading.values import REFERENCE
from guards.reading.words import PERILS, THINGS, kinds, stems, topic_words, union

_LOSS_WORDS = union([*PERILS.values(), *THINGS.values()])
_PLACES = stems("home house")
_A_FURTHER_LOSS = stems("also another separate separately different same too well other second similar")
_MESSAGES_LOOKED_BACK = 10


@dataclass(frozen=True, slots=True)
class Topic:
    records: tuple[Record, ...] = ()
    new_loss: frozenset[str] = frozenset()


def topic_of(evidence: Evidence) -> Topic:
    for message in reversed(evidence.messages[-_MESSAGES_LOOKED_BACK:]):
        topic = _topic_in(message, evidence)
        if topic.records or topic.new_loss:
            return topic
    return Topic(tuple(evidence.records.values())[-1:])


def _topic_in(message: Message, evidence: Evidence) -> Topic:
    references = {match[0].upper() for match in REFERENCE.finditer(message.text)}
    records = [
        record for record in evidence.records.values() if record.key in message.lookups or record.names & references
    ]
    words = topic_words(message.text)
    if claims := [record for record in records if isinstance(record, Claim)]:
        strange = all(claim.loss and is_another_loss(words, claim) for claim in claims)
        return Topic(tuple(records), (words & _LOSS_WORDS) - union(map(loss_words, claims)) if strange else frozenset())
    claims = evidence.all(Claim)
    unexplained = words - union(map(loss_words, claims))
    if any(describes(words, claim) for claim in claims):
        is_new = all(is_another_loss(words, claim) for claim in claims) or stems(message.text) & _A_FURTHER_LOSS
    else:
        is_new = unexplained & _LOSS_WORDS or stems(message.text) & _A_FURTHER_LOSS
    if is_new and unexplained:
        return Topic(tuple(records), unexplained)
    return Topic(tuple(records or (claim for claim in claims if describes(words, claim))))


def loss_words(record: Record) -> frozenset[str]:
    match record:
        case Claim():
            return topic_words(f"{record.loss} {record.decision.outcome if record.decision else ''}")
        case Draft():
            return topic_words(f"{record.loss_type} {record.loss_summary}")
        case Handoff():
            return topic_words(record.loss)
    return frozenset()


def _things(words: frozenset[str]) -> set[str]:
    return kinds(words - _PLACES, THINGS) | ({"vehicle"} if words & PERILS["collision"] else set())


def describes(words: frozenset[str], record: Record) -> int:
    """How strongly the words point to a record's loss."""
    own = loss_words(record)
    return (
        2 * len(words & own)
        + len(kinds(words, PERILS) & kinds(own, PERILS))
        + len(_things(words) & _things(own) & {"vehicle"})
    )


def is_another_loss(words: frozenset[str], record: Record) -> bool:
    """Whether the words name a peril, or a kind of thing, that the record's loss does not have."""
    own = loss_words(record)
    perils, own_perils = kinds(words, PERILS), kinds(own, PERILS)
    things, own_things = _things(words), _things(own)
    if perils and own_perils and not perils & own_perils:
        return True
    return bool(things and own_things and not things & own_things and not words & own)
