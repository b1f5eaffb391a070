"""What a conversation has established, under one profile."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Self, TypeVar

from guards.english.references import Numbers, Reference, code_of, shape_of
from guards.english.text import plain
from guards.profile.schema import Profile
from guards.records.facts import Fact, facts_in, numbered
from guards.records.types import Claim, Decision, Draft, Passage, Payout, Policy, Record, Refusal, Stated, Unmapped

R = TypeVar("R", bound=Record)

# Replaced records are kept so that "earlier it was under review" can be true.
_MOST_REPLACED = 50
_DESCRIPTIONS = ("loss", "product", "handler")


@dataclass(frozen=True, slots=True)
class Message:
    """A customer's message, normalised, and the keys of the records that were looked up in answer to it."""

    text: str = ""
    lookups: tuple[str, ...] = ()


@dataclass(frozen=True)
class Known:
    profile: Profile
    # By key, the most recently received last.
    records: Mapping[str, Record] = field(default_factory=dict)
    replaced: tuple[Record, ...] = ()
    messages: tuple[Message, ...] = (Message(),)
    # The values that the customer gave, which establish nothing.
    typed: frozenset[Fact] = frozenset()

    def hearing(self, text: str) -> Self:
        return replace(self, messages=(*self.messages, Message(plain(text))), typed=self.typed | facts_in(text))

    def taking(self, arrived: Sequence[Record]) -> Self:
        """With the records of one result."""
        if not arrived:
            return self
        records = {key: old for key, old in self.records.items() if not any(_outdates(new, old) for new in arrived)}
        gone = [old for key, old in self.records.items() if key not in records]
        for record in arrived:
            if old := records.pop(record.key, None):
                gone.append(old)
                record = _described_as(old, record)
            if isinstance(record, Decision | Payout) and record.claim_number:
                claim = _claim_of(record)
                records.setdefault(claim.key, claim)
            records[record.key] = record
        lookups = tuple(dict.fromkeys([*self.messages[-1].lookups, *(record.key for record in arrived)]))
        return replace(
            self,
            records=records,
            replaced=(*self.replaced, *gone)[-_MOST_REPLACED:],
            messages=(*self.messages[:-1], replace(self.messages[-1], lookups=lookups)),
        )

    @property
    def question(self) -> str:
        return self.messages[-1].text

    def all(self, kind: type[R]) -> list[R]:
        return [record for record in self.records.values() if isinstance(record, kind)]

    def just_received(self, record: Record) -> bool:
        """Whether it came in answer to the customer's last message."""
        return record.key in self.messages[-1].lookups

    def holds(self, reference: Reference) -> bool:
        """Whether any result or standing fact has it, and not only the customer."""
        return any(Fact(reference) in record.facts for record in (*self.records.values(), *self.passages))

    def decisions_on(self, claim: Record) -> list[Decision]:
        return [decision for decision in self.all(Decision) if code_of(decision.claim_number) in claim.names]

    def claim_of(self, record: Record) -> Record | None:
        return self.records.get(Claim(number=record.claim_number).key) if record.claim_number else None

    @cached_property
    def passages(self) -> list[Passage]:
        return [*map(_standing, self.profile.facts), *self.all(Passage)]

    @cached_property
    def established(self) -> list[Record]:
        """The records that say something of this customer."""
        return [record for record in self.records.values() if not isinstance(record, Passage | Unmapped)]

    @cached_property
    def numbers(self) -> Numbers:
        sources = [*self.replaced, *self.records.values(), *self.passages]
        facts = self.typed.union(*(record.facts for record in sources))
        # Other records' numbers are known only with their own letters, or "in 2027 03" would pass for one.
        shapes = {re.sub(r"\d", "#", one.number): "" for one in self.established if one.number[:1].isalpha()}
        shapes |= {
            shape_of(number): kind
            for kind, record_type in (("policy", Policy), ("claim", Claim))
            for number in (record.number for record in self.all(record_type))
        }
        shapes |= {shape: kind for kind, own in self.profile.references.items() for shape in own}
        kind_of_code = {
            shape_of(code_of(shape.replace("#", "0").replace("@", "a"))): kind for shape, kind in shapes.items() if kind
        }
        references = (one.value for one in facts if isinstance(one.value, Reference))
        codes = (one.code for one in references if one.kind or not one.may_be_a_quantity)
        kinds = {code: kind_of_code.get(shape_of(code), "") for code in codes}
        for record in self.established:
            kinds |= dict.fromkeys(record.names, type(record).__name__.lower())
        for record in self.established:
            kinds |= {code_of(record.policy_number): "policy", code_of(record.claim_number): "claim"}
        return Numbers({code: kind for code, kind in kinds.items() if code}, shapes)


@lru_cache(maxsize=1024)
def _standing(text: str) -> Passage:
    return Passage(text=text, texts=(text,), facts=facts_in(text))


def _claim_of(record: Record) -> Claim:
    """A decision or a payment shows that its claim exists, and no more."""
    number = record.claim_number
    return Claim(number=number, claim_number=number, facts=numbered(number, "claim"), tool=record.tool)


def _outdates(new: Record, old: Record) -> bool:
    """Beside replacing the record of its own key."""
    if old.refusal is Refusal.UNREADABLE and type(old) is Record:
        return new.names == old.names or not (old.number or isinstance(new, Unmapped))
    if new.refusal is Refusal.UNREADABLE and not isinstance(old, Decision):
        return bool(new.names & old.names) and isinstance(old, Policy | Draft)
    if not isinstance(old, Decision) or code_of(old.claim_number) != code_of(new.claim_number or new.number):
        return False
    if isinstance(new, Decision):
        return new.applies_to == old.applies_to or not (new.applies_to and old.applies_to)
    return isinstance(new, Claim) and bool(new.lists_decisions or new.refusal)


def _described_as(old: Record, new: Record) -> Record:
    """One tool may say less of a record than another did. What it leaves out is kept, with its own age."""
    if new.refusal not in (None, Refusal.STALE) or old.refusal not in (None, Refusal.STALE):
        return new
    kept = {name: getattr(old, name) for name in _DESCRIPTIONS if not getattr(new, name, True)}
    if old.tool != new.tool:
        roles = {one.role for one in new.facts if one.role}
        kept["facts"] = new.facts | {one for one in old.facts if one.role not in roles}
        kept["texts"] = new.texts or old.texts
        if isinstance(new, Stated) and not new.state_word and not getattr(new, "from_billing", False):
            kept |= {name: getattr(old, name) for name in ("state", "state_word", "observed_at", "refusal")}
    return replace(new, **kept)
