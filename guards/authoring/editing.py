"""Change one entry of a profile's TOML, and leave its comments and the rest of its layout alone."""

import tomllib
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.items import Array

from guards.profile.schema import Profile

Entry = Mapping[str, Any]


def entries_for(tool: str, text: str) -> dict[int, Entry]:
    """The entries that read a tool, as they are written, by their place among all entries."""
    written = tomllib.loads(text).get("tools", [])
    return {place: written[place] for place, mapping in enumerate(Profile.parse(text).tools) if mapping.reads(tool)}


def with_entry(text: str, place: int | None, entry: Entry | None) -> str:
    """With no place the entry is added. With no entry, the one at that place is removed."""
    document = tomlkit.parse(text)
    tools = document.setdefault("tools", tomlkit.aot())
    written = entry and (_inline(entry) if isinstance(tools, Array) else _table(entry))
    if place is None:
        tools.append(written)
    elif written:
        tools[place] = written
    else:
        del tools[place]
    return tomlkit.dumps(document)


def _table(entry: Entry) -> Any:
    table, fields = tomlkit.table(), tomlkit.table()
    table.update({name: _inline(value) for name, value in entry.items() if name != "fields"})
    fields.update({name: _inline(value) for name, value in entry["fields"].items()})
    table["fields"] = fields.add(tomlkit.nl())
    return table


def _inline(value: Any) -> Any:
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({name: _inline(child) for name, child in value.items()})
    return table
