"""What a conversation has heard and received so far."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self, TypeVar

from guards.errors import BadInputError
from guards.profile.schema import NO_PROFILE, Profile
from guards.records.encodings import Call, decoded
from guards.records.known import Known
from guards.records.results import read_result
from guards.records.types import Record

R = TypeVar("R", bound=Record)

_Event = str | tuple[Call, tuple[Any, ...]]
# A what-if reads under two profiles in turn.
_PROFILES_KEPT = 2


@dataclass(frozen=True, slots=True)
class Evidence:
    """Immutable: `heard` and `received` return a new value.

    Only results establish anything. The customer's words are kept to tell what a reply is about.
    """

    events: tuple[_Event, ...] = ()
    # How many events have been read under a profile, and what they came to. No result is read twice under one.
    _read: list[tuple[int, Known]] = field(default_factory=list, compare=False, repr=False)

    def heard(self, text: str) -> Self:
        """Add a customer's message."""
        if not isinstance(text, str):
            raise BadInputError("a customer's message must be text")
        return type(self)((*self.events, text), list(self._read))

    def received(self, tool: str, result: Any, *, arguments: Any = None, at: datetime | None = None) -> Self:
        """Add a tool's result: an object, JSON text, a `repr`, text blocks or an MCP result.

        A mapped record with no time of its own was observed `at` this time, or else at the time of the reply.
        """
        call = Call(tool, next(decoded(arguments), None), at)
        return type(self)((*self.events, (call, deepcopy(tuple(decoded(result))))), list(self._read))

    def under(self, profile: Profile) -> Known:
        done, known = next((one for one in self._read if one[1].profile is profile), (0, Known(profile)))
        for event in self.events[done:]:
            if isinstance(event, str):
                known = known.hearing(event)
            else:
                known = known.taking(read_result(*event, profile, known.records))
        others = [one for one in self._read if one[1].profile is not profile]
        self._read[:] = [(len(self.events), known), *others][:_PROFILES_KEPT]
        return known

    @property
    def question(self) -> str:
        return self.under(NO_PROFILE).question

    @property
    def records(self) -> Mapping[str, Record]:
        """The records of the built-in receipts, by number."""
        return {record.number: record for record in self.under(NO_PROFILE).established}

    def all(self, kind: type[R]) -> list[R]:
        """The records of one kind that the built-in receipts give, the most recently received last."""
        return self.under(NO_PROFILE).all(kind)
