"""Read one result: by the profile, as a built-in receipt, or as a tool that nobody has mapped."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from guards.english.success import names_a_deed, reports_success
from guards.english.words import spaced
from guards.profile.schema import Profile
from guards.records.built_in import TOOLS, read_built_in
from guards.records.encodings import Call, Damaged
from guards.records.facts import facts_in, scalars
from guards.records.mapped import read_mapped
from guards.records.types import Action, Record, Unmapped

# Enough of a call's arguments to tell what it was done to.
_MOST_DETAILS = 300


def read_result(call: Call, values: Sequence[Any], profile: Profile, known: Mapping[str, Record]) -> list[Record]:
    """`values` are the result's, decoded, and `known` the records that came before it."""
    return [replace(record, tool=call.tool) for value in values for record in _records(call, value, profile, known)]


def _records(call: Call, value: Any, profile: Profile, known: Mapping[str, Record]) -> Iterator[Record]:
    is_mapped = bool(profile.mappings_of(call.tool))
    mapped = read_mapped(call, value, profile) if is_mapped else []
    if records := mapped or read_built_in(call, value, known):
        yield from records
    elif not is_mapped and not isinstance(value, Damaged):
        yield Unmapped(facts=facts_in(value, profile.zone))
        if names_a_deed(call.tool) and call.tool not in TOOLS:
            details = " ".join(spaced(f"{key} {one}") for key, one in scalars(call.arguments))[:_MOST_DETAILS]
            details += _switch_in(call.arguments)
            yield Action(
                did=spaced(call.tool), done=reports_success(value, call.tool), details=details, facts=facts_in(value)
            )


def _switch_in(arguments: Any) -> str:
    """A tool such as `set_autopay` says only by its one flag which way it went."""
    flags = (
        [one for one in arguments.values() if isinstance(one, bool) or one in ("on", "off")]
        if isinstance(arguments, Mapping)
        else []
    )
    return f", turned {'on' if flags[0] in (True, 'on') else 'off'}" if len(flags) == 1 else ""
