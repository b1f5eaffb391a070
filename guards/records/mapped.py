"""Read a result by a profile's mappings."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from guards.english.words import spaced
from guards.limits import MAX_RECORDS_IN_A_RESULT, MAX_RESULT_CHARACTERS
from guards.profile.kinds import Form, form_of
from guards.profile.paths import Paths, TooMuchWorkError
from guards.profile.schema import FieldMapping, Profile, ToolMapping
from guards.records.builders import BUILDERS, Row
from guards.records.encodings import Call, Damaged, decoded
from guards.records.facts import Fact, fact, facts_in, scalars
from guards.records.scalars import as_amount, as_moment, as_time
from guards.records.types import Record, Refusal

_FLAGS = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}
# Gemini and some MCP servers put a result under one of these keys.
_ENVELOPES = ({"result"}, {"output"})


def read_mapped(call: Call, value: Any, profile: Profile) -> list[Record]:
    """No records where no entry matches. An object that lacks a required field gives an unreadable one."""
    if isinstance(value, Damaged):
        return [_unreadable("It is cut off, or is not valid JSON.")]
    try:
        records = list(_records(call, value, profile))
    except TooMuchWorkError:
        return [_unreadable("It is too large to read by these paths.")]
    if isinstance(value, Mapping) and set(value) in _ENVELOPES and all(record.refusal for record in records):
        inner = [record for part in decoded(*value.values()) for record in read_mapped(call, part, profile)]
        return inner or records
    return records


def _unreadable(why: str) -> Record:
    return Record(refusal=Refusal.UNREADABLE, texts=(why,))


def _records(call: Call, value: Any, profile: Profile) -> Iterator[Record]:
    paths = Paths(value, call.arguments)
    for mapping in profile.mappings_of(call.tool):
        found = paths.find(mapping.each, value)
        objects = [one for one in (found if isinstance(found, list) else [found]) if one is not None]
        if len(objects) > MAX_RECORDS_IN_A_RESULT:
            raise TooMuchWorkError
        for one in objects:
            if mapping.when is None or paths.holds(mapping.when, one):
                try:
                    yield BUILDERS[mapping.record](_Reader(paths, one, profile).row(mapping, call))
                except ValueError as error:
                    yield _unreadable(str(error))


@dataclass(frozen=True, slots=True)
class _Reader:
    """The fields of one object."""

    paths: Paths
    source: Any
    profile: Profile

    def row(self, mapping: ToolMapping, call: Call) -> Row:
        fields, state_word = {}, ""
        for name, field in mapping.fields.items():
            raw = self.paths.find(field.path, self.source)
            if raw is not None and raw != "":
                state_word = _text(raw) if form_of(name) is Form.STATE else state_word
                # An optional field that cannot be read is absent. A time of observation must not be guessed.
                with suppress(*(() if name in (*mapping.kind.required, "observed_at") else (ValueError,))):
                    fields[name] = self.typed(raw, field, form_of(name))
        if missing := [name for name in mapping.kind.required if name not in fields]:
            raise ValueError(f"It has no {' or '.join(missing)}.")
        repeatable = [self.source] if mapping.record == "other" else []
        facts: frozenset[Fact] = frozenset()
        for field in mapping.may_repeat:
            raw = self.paths.find(field.path, self.source)
            if field.minor_units is not False or field.currency:
                facts = facts.union(*(self.amount_fact(one, field) for _, one in scalars(raw)))
            else:
                repeatable.append({spaced(field.path): _translated(raw, field)})
        observed_at = as_moment(fields.get("observed_at"), self.profile.zone) or call.at
        texts = tuple(one for _, one in scalars(repeatable) if isinstance(one, str))
        return Row(fields, state_word, facts | facts_in(repeatable, self.profile.zone), texts, observed_at, call.tool)

    def amount_fact(self, raw: Any, field: FieldMapping) -> frozenset[Fact]:
        with suppress(ValueError):
            return fact(self.typed(raw, field, Form.AMOUNT))
        return frozenset()

    def typed(self, raw: Any, field: FieldMapping, form: Form) -> Any:
        value = _translated(raw, field)
        match form:
            case Form.AMOUNT:
                currency = field.currency and self.paths.find(field.currency, self.source)
                return as_amount(value, str(currency or self.profile.currency), minor_units=field.minor_units)
            case Form.TIME:
                return as_time(value, self.profile.zone)
            case Form.FLAG:
                if (word := _text(value).lower()) not in _FLAGS:
                    raise ValueError(f"{value!r:.40} is neither true nor false.")
                return _FLAGS[word]
            case Form.TEXTS:
                return tuple(_text(one) for _, one in scalars(value))
        return _text(value)


def _translated(raw: Any, field: FieldMapping) -> Any:
    word = _text(raw).casefold() if field.values else ""
    return next((ours for theirs, ours in field.values.items() if theirs.casefold() == word), raw)


def _text(value: Any) -> str:
    if isinstance(value, list | Mapping):
        return "; ".join(_text(one) for _, one in scalars(value))
    written = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return written[:MAX_RESULT_CHARACTERS].encode(errors="replace").decode().replace("\0", " ").strip()
