"""The forms that start an import, and that match its columns and words."""

import hashlib
from typing import Any

from django import forms

from guards.phrasing import spoken
from harborconsole.console.pages import time_zones
from harborconsole.imports.kinds import SHEETS
from harborconsole.imports.models import Import, Kind
from harborconsole.imports.words import OPEN_ENDED

# Of each column's words, and of the headings. More than that is the wrong column, and no form would hold them.
_MOST_MATCHED = 150


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


class ImportForm(forms.Form):
    kind = forms.ChoiceField(label="What does the file hold?", choices=Kind.choices)
    file = ManyFilesField(
        help_text="CSV or XLSX. Conversations are JSON or JSON Lines: choose up to 100 files, or one zip of more."
    )
    time_zone = forms.ChoiceField(
        label="Time zone of times that name none", choices=lambda: [(zone, zone) for zone in sorted(time_zones())]
    )


class MatchForm(forms.Form):
    """A choice for each heading of the file, and for each word that is not the console's own."""

    def __init__(self, data: Any, *, job: Import) -> None:
        super().__init__(data)
        sheet = SHEETS[job.kind]
        self._headings: dict[str, str] = {}
        self._words: dict[str, str] = {}
        for heading, column in job.columns[:_MOST_MATCHED]:
            self._headings[self._add(f"The column “{heading}”", "Ignore it", sheet.columns, column)] = heading
        for column, own in sheet.words().items():
            nothing = "Keep it as it is" if column == OPEN_ENDED else "Choose…"
            for word, meaning in sorted(job.words.get(column, {}).items())[:_MOST_MATCHED]:
                self._words[self._add(f"The {column} “{word}”", nothing, own, meaning)] = word

    def _add(self, label: str, nothing: str, names: list[str], initial: str) -> str:
        # Named by its label, so that a form which was opened earlier cannot answer for another heading.
        name = f"match_{hashlib.sha256(label.encode()).hexdigest()[:12]}"
        choices = {"": nothing} | {one: spoken(one) for one in names}
        self.fields[name] = forms.ChoiceField(label=label, choices=choices, initial=initial, required=False)
        return name

    @property
    def chosen_columns(self) -> dict[str, str]:
        return self._chosen(self._headings)

    @property
    def chosen_words(self) -> dict[str, str]:
        return self._chosen(self._words)

    def _chosen(self, matched: dict[str, str]) -> dict[str, str]:
        return {
            text: self.cleaned_data[name]
            for name, text in matched.items()
            if name in self.data and name in self.changed_data
        }
