"""What a conversation has established so far."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from guards.errors import BadInputError
from guards.facts import Record
from guards.reading.text import plain
from guards.reading.values import Reference, Value, find_values
from guards.receipts import read_receipt, values_in
from guards.results import Damaged, unwrap

R = TypeVar("R", bound=Record)


@dataclass(frozen=True, slots=True)
class Message:
    """A customer's message, normalised, and the keys of the records that were looked up in answer to it."""

    text: str = ""
    lookups: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Evidence:
    """Immutable: `heard` and `received` return a new value.

    Only receipts establish anything. The customer's words are kept to tell what a reply is about.
    """

    records: Mapping[str, Record] = field(default_factory=dict)
    messages: tuple[Message, ...] = (Message(),)
    typed: frozenset[Value] = frozenset()
    given: frozenset[Value] = frozenset()

    def heard(self, text: str) -> Self:
        """Add a customer's message."""
        if not isinstance(text, str):
            raise BadInputError("a customer's message must be text")
        message = Message(plain(text))
        typed = {mention.value for mention in find_values(message.text, bare_numbers=True)}
        return replace(self, messages=(*self.messages, message), typed=self.typed | typed)

    def received(self, tool: str, result: Any) -> Self:
        """Add a tool's result: an object, JSON text, text blocks or an MCP result."""
        records, given = dict(self.records), set(self.given)
        lookups = dict.fromkeys(self.messages[-1].lookups)
        for receipt in unwrap(result):
            found = read_receipt(tool, receipt, records)
            if not found and not isinstance(receipt, Damaged):
                given |= values_in(receipt)
            for record in found:
                records.pop("", None)  # A damaged result that named no record lasts until the next receipt.
                records.pop(record.key, None)
                records[record.key] = record
                lookups[record.key] = None
                # A state, date or amount is replaced by a later receipt. A reference stays what it was.
                given |= {Reference(record.number), *(value for value in record.values if isinstance(value, Reference))}
        message = replace(self.messages[-1], lookups=tuple(lookups))
        return replace(self, records=records, given=frozenset(given), messages=(*self.messages[:-1], message))

    @property
    def question(self) -> str:
        return self.messages[-1].text

    def all(self, kind: type[R]) -> list[R]:
        """The records of one kind, the most recently received last."""
        return [record for record in self.records.values() if isinstance(record, kind)]
