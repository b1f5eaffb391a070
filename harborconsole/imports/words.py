"""Match a file's words for a state, a result or a product to the console's own."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from harborconsole.imports.columns import plain
from harborconsole.intake.models import Product

# A product that has no settings of its own is a product all the same.
OPEN_ENDED = "product"
_USUAL_MEANINGS = {
    "canceled": "cancelled",
    "in_force": "active",
    "inforce": "active",
    "past_due": "overdue",
    "voided": "void",
    "partially_covered": "partly_covered",
    **dict.fromkeys(("motor", "car", "vehicle", "automobile"), "auto"),
}


@dataclass
class Words:
    # For each column that has a vocabulary, its words.
    own: Mapping[str, list[str]]
    # A person's choice for a word, in any column. An empty one keeps the word as it is.
    chosen: Mapping[str, str]
    # For each column, the other words that were met, and what each was read as, if anything.
    met: dict[str, dict[str, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.chosen = {plain(word): plain(meaning) for word, meaning in self.chosen.items()}
        self._own = {column: {plain(word): word for word in words} for column, words in self.own.items()}

    def read(self, column: str, word: str) -> str:
        """Raises ValueError."""
        own, key = self._own[column], plain(word)
        if key in own:
            return own[key]
        meaning = own.get(self.chosen.get(key, _USUAL_MEANINGS.get(key, "")), "")
        self.met.setdefault(column, {})[word.lower()] = meaning
        if not meaning and column != OPEN_ENDED:
            raise ValueError(f"“{word}” is not one of {', '.join(self.own[column])}. Match it to one of them.")
        return meaning or word

    def notes(self) -> list[str]:
        notes = [
            f"In the column {column}, “{word}” is read as {meaning}."
            for column, words in self.met.items()
            for word, meaning in words.items()
            if meaning
        ]
        if others := [f"“{word}”" for word, meaning in self.met.get(OPEN_ENDED, {}).items() if not meaning]:
            notes.append(
                f"These products have no loss types of their own, and take those of “{Product.OTHER}”: "
                f"{', '.join(others)}."
            )
        return notes
