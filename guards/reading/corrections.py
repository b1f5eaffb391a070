"""A designer's word on how one clause is read. It holds for the same wording with other numbers and names."""

import re
from dataclasses import dataclass
from functools import lru_cache

from guards.english.cues import NEGATION
from guards.english.values import Person
from guards.english.words import stems, topic_words
from guards.errors import BadInputError
from guards.reading.labels import Label
from guards.reading.phrases import Phrase, Reading
from guards.reading.quotations import leans_on_the_question

VALUE, NAME = "{value}", "{name}"
_EDGES = " .,;:!-"
_PLACEHOLDERS = re.compile(r"\{\w+\}")
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*\b")


@dataclass(frozen=True, slots=True)
class Correction:
    """`labels` are what the clause asserts, and are empty for one that asserts nothing."""

    wording: str
    labels: frozenset[Label]

    @classmethod
    def of(cls, wording: str, labels: str) -> "Correction":
        """`labels` are named as `training/README.md` names them, with spaces between."""
        return cls(wording, frozenset(map(Label, labels.split())))

    def __post_init__(self) -> None:
        if not is_correctable(self.wording):
            raise BadInputError(f"“{self.wording}” takes its meaning from the question, so it cannot be corrected.")

    def fits(self, wording: str) -> bool:
        """A name is any one or two words that could not change what the clause says."""
        match = _pattern(self.wording).fullmatch(wording)
        return bool(match) and all(map(_could_be_a_name, match.groups() if match else ()))


def is_correctable(wording: str) -> bool:
    return not leans_on_the_question(_PLACEHOLDERS.sub(" ", wording))


@lru_cache(maxsize=1024)
def _pattern(wording: str) -> re.Pattern[str]:
    return re.compile(re.escape(wording).replace(re.escape(NAME), r"(\{name\}|[\w'-]+(?: [\w'-]+)?)"))


def _could_be_a_name(words: str) -> bool:
    return stems(words) == topic_words(words) and not stems(words) & NEGATION


def wording_of(phrase: Phrase) -> str:
    """A clause with its values and known names masked."""
    text, start = phrase.text, phrase.span[0]
    for (first, last), mask in reversed(
        {one.span: NAME if isinstance(one.value, Person) else VALUE for one in phrase.mentions}.items()
    ):
        text = text[: first - start] + mask + text[last - start :]
    return text.strip(_EDGES)


def general_wording(reading: Reading, phrase: Phrase) -> str:
    """As `wording_of`, and words that were written with a capital within the sentence are names too."""
    wording = wording_of(phrase)
    for name in _CAPITALISED.findall(
        reading.written[max(0, reading.text.original(phrase.span)[0] - 2) : reading.text.original(phrase.span)[1]]
    ):
        if _could_be_a_name(name):
            wording = re.sub(rf"(?<![\w{{]){re.escape(name.lower())}\b", NAME, wording)
    return wording
