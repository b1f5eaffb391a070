"""A profile's entry for one tool, to and from the mapping form's data."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Any

from django.http import QueryDict

from guards.authoring import RECORD_KINDS, Form, form_of, suggested_entry, suggested_state, words_at

Entry = dict[str, Any]
Samples = Sequence[tuple[Any, Any]]

# A designer says these in words, since results seldom do.
IN_WORDS = {("action", "did"), ("other", "name")}
UNASSIGNED = "unassigned"
_CONSTANT = re.compile(r"'((?:[^'\\]|\\')*)'")


def as_table(field: str | Mapping[str, Any] | None) -> Entry:
    return {"path": field or ""} if isinstance(field, str | None) else dict(field)


def constant_in(path: str) -> str | None:
    match = _CONSTANT.fullmatch(path)
    return match[1].replace("\\'", "'") if match else None if path else ""


def word_input(word: str) -> str:
    return f"word-{hashlib.sha256(word.lower().encode(errors='replace')).hexdigest()[:10]}"


def state_words(entry: Entry, table: Entry, samples: Samples) -> list[str]:
    """Those that traffic has shown, and then any others that the entry assigns."""
    if not (table["path"] and RECORD_KINDS[entry["record"]].states):
        return []
    seen = words_at(samples, entry.get("each", "@"), table["path"])
    return list({word.lower(): word for word in (*seen, *table.get("values", ()))}.values())


def entry_from(data: QueryDict, *, tool: str, stored: Entry | None, samples: Samples) -> Entry:
    """Another kind of record, or another part of the result, starts again from a proposal."""
    record, each = data.get("record", ""), data.get("each", "@")
    record = record if record in RECORD_KINDS else "other"
    name = stored["name"] if stored else tool
    if (record, each) != (data.get("shown_record"), data.get("shown_each")):
        kept = each if record == data.get("shown_record") else ""
        return suggested_entry(tool, samples, record=record, each=kept) | {"name": name}
    base = stored if stored and stored["record"] == record else suggested_entry(tool, samples, record=record, each=each)
    written = {as_table(one)["path"]: one for one in base.get("may_repeat", ())}
    entry: Entry = {"name": name, "record": record, "each": each, "when": data.get("when", "").strip()}
    entry["may_repeat"] = [written.get(path, path) for path in data.getlist("may_repeat")]
    fields = {
        field: _field(data, entry, field, base["fields"].get(field), samples) for field in RECORD_KINDS[record].fields
    }
    return {key: value for key, value in entry.items() if value} | {
        "fields": {key: value for key, value in fields.items() if value}
    }


def _field(data: QueryDict, entry: Entry, name: str, before: Any, samples: Samples) -> str | Entry:
    path = data.get(f"field-{name}", "")
    if words := data.get(f"words-{name}", "").replace("\\", "").strip():
        path = "'" + words.replace("'", "\\'") + "'"
    table = as_table(before) if as_table(before)["path"] == path else as_table(path)
    if form_of(name) is Form.AMOUNT:
        table["minor_units"] = f"minor-{name}" in data and (table.get("minor_units") or True)
    elif form_of(name) is Form.STATE:
        chosen = {
            word: data.get(word_input(word)) or suggested_state(entry["record"], word)
            for word in state_words(entry, table, samples)
        }
        table["values"] = {word: state for word, state in chosen.items() if state not in ("unknown", UNASSIGNED)}
    table = {key: value for key, value in table.items() if value}
    return table if path and len(table) > 1 else path
