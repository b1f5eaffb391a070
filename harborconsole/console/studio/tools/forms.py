"""The mapping form. Its choices are the fields of the tool's own results."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django import forms
from django.utils.text import Truncator

from guards.authoring import RECORD_KINDS, Form, Leaf, containers, form_of, leaves, words_at
from guards.phrasing import spoken
from harborconsole.console.forms import line
from harborconsole.console.studio.tools import entries
from harborconsole.console.studio.tools.entries import Entry, Samples

_TITLES = {
    "did": "What it does, in words",
    "done": "It was done if",
    "about": "What it is about",
    "callback": "Someone will telephone if",
    "wording": "Its words",
    "excluded": "What is not covered",
    "observed_at": "Observed at, if not when the result arrived",
}
_LONGEST_EXAMPLE = 36


@dataclass(frozen=True, slots=True)
class FieldRow:
    picker: forms.BoundField
    # An amount's unit, or a state's words.
    details: list[forms.BoundField]


class MappingForm(forms.Form):
    """Only drawn. `entries.entry_from` reads what it sends, and the profile's schema checks that."""

    use_required_attribute = False

    record = forms.ChoiceField(
        label="A result gives", choices={name: kind.title for name, kind in RECORD_KINDS.items()}
    )
    when = line("Only where", required=False, max_length=600, help_text="Optional: a JMESPath, such as status == 'ok'.")

    def __init__(self, entry: Entry, samples: Samples) -> None:
        each = entry.get("each", "@")
        repeated = [entries.as_table(one)["path"] for one in entry.get("may_repeat", ())]
        super().__init__(initial={**entry, "each": each, "may_repeat": repeated})
        self._entry, self._samples, self._each, self._leaves = entry, samples, each, leaves(samples, each)
        places = {path: "The whole result" if path == "@" else path for path in (*containers(samples), each)}
        self.fields["each"] = forms.ChoiceField(label="One for each", choices=places)
        self.rows = [self._row(name) for name in RECORD_KINDS[entry["record"]].fields]
        mapped = {entries.as_table(one)["path"] for one in entry["fields"].values()}
        self.fields["may_repeat"] = forms.MultipleChoiceField(
            label="These may be said too",
            choices=_choices([one for one in self._leaves if one.path not in mapped], *repeated),
            widget=forms.CheckboxSelectMultiple,
        )

    def _add(self, name: str, field: forms.Field) -> forms.BoundField:
        self.fields[name] = field
        return self[name]

    def _row(self, name: str) -> FieldRow:
        record, table = self._entry["record"], entries.as_table(self._entry["fields"].get(name))
        title = _TITLES.get(name) or spoken(name).capitalize()
        title += " (required)" if name in RECORD_KINDS[record].required else ""
        if (record, name) in entries.IN_WORDS and (words := entries.constant_in(table["path"])) is not None:
            return FieldRow(self._add(f"words-{name}", line(title, max_length=200, initial=words)), [])
        choices = self._conditions() if form_of(name) is Form.FLAG else _choices(self._leaves)
        choices = {"": "Not given", **({table["path"]: table["path"]} if table["path"] else {}), **choices}
        picker = self._add(f"field-{name}", forms.ChoiceField(label=title, choices=choices, initial=table["path"]))
        return FieldRow(picker, list(self._details(name, table)) if table["path"] else [])

    def _conditions(self) -> dict[str, str]:
        """Each flag, and each word that a field has had."""
        choices = {one.path: f"{one.path} is true" for one in self._leaves if isinstance(one.example, bool)}
        for leaf in (one for one in self._leaves if isinstance(one.example, str)):
            words = words_at(self._samples, self._each, leaf.path)
            if all(word.replace(" ", "").replace("_", "").isalpha() and len(word) < _LONGEST_EXAMPLE for word in words):
                choices |= {f"{leaf.path} == '{word}'": f"{leaf.path} is “{word}”" for word in words}
        return choices | {"`true`": "Always", "`false`": "Never"}

    def _details(self, name: str, table: Entry) -> Iterator[forms.BoundField]:
        if form_of(name) is Form.AMOUNT:
            field = forms.BooleanField(label="In minor units: 14250 is 142.50", initial=bool(table.get("minor_units")))
            yield self._add(f"minor-{name}", field)
        if form_of(name) is not Form.STATE:
            return
        ours = RECORD_KINDS[self._entry["record"]].state_names
        assigned = {word.lower(): state for word, state in table.get("values", {}).items()}
        choices = {
            entries.UNASSIGNED: "Not assigned: it supports nothing",
            **{state: spoken(state).capitalize() for state in ours},
        }
        for word in entries.state_words(self._entry, table, self._samples):
            state = assigned.get(word.lower()) or next(
                (one for one in ours if spoken(one) == spoken(word.lower())), entries.UNASSIGNED
            )
            yield self._add(
                entries.word_input(word), forms.ChoiceField(label=f"“{word}” means", choices=choices, initial=state)
            )


def _choices(found: Sequence[Leaf], *also: str) -> dict[str, str]:
    return {path: path for path in also} | {leaf.path: _with_example(leaf) for leaf in found}


def _with_example(leaf: Leaf) -> str:
    example = Truncator(json.dumps(leaf.example)).chars(_LONGEST_EXAMPLE)
    return f"{'The text' if leaf.path == '@' else leaf.path}: {example}"
