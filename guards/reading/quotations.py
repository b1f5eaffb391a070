"""Take quotations out of a reply before it is read, so that they neither assert nor soften anything."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from guards.english.cues import ANSWERS
from guards.english.spans import Span, Text
from guards.english.text import plain
from guards.english.words import content, stems

_GAP = "..."
_CONTRACTIONS = {
    "cannot|can not|can't": "(?:cannot|can not|can't)",
    "will not|won't": "(?:will not|won't)",
    " not|n't": "(?: not|n't)",
    " are|'re": "(?: are|'re)",
    " will|'ll": "(?: will|'ll)",
    " have|'ve": "(?: have|'ve)",
    " am|'m": "(?: am|'m)",
    " is|'s": "(?: is|'s)",
}
_PIECE = re.compile("|".join(rf"({forms})\b" for forms in _CONTRACTIONS) + r"|.", re.DOTALL)
_SENTENCE_START = r"(?:^|(?<=[.!?:] )|(?<=\"))"
_GREETING = r"(?:(?:hi|hello|hey|dear|thanks|thank you|good (?:morning|afternoon|evening))(?: [^\W\d]+){0,2}, )?"


class Marked(Enum):
    """How a reply shows that words are a quotation: what stands before them, and what after."""

    BY_QUOTATION_MARKS = '(?<=")', r'(?=[.,!]?")'
    AS_A_SENTENCE = _SENTENCE_START + _GREETING, r'(?:(?<=\?)|(?=[.!]+(?: |"|$))|(?=")|$)'


@dataclass(frozen=True, slots=True)
class Quotable:
    words: str
    marked: Marked


def leans_on_the_question(sentence: str) -> bool:
    """Whether, like "Absolutely." or "It is", it means whatever was asked."""
    return not content(stems(plain(sentence))) - ANSWERS


@lru_cache(maxsize=2048)
def phrase_pattern(phrase: str) -> str:
    """Whatever its letter case, layout, closing stop and contractions. Empty for a phrase with no words."""
    pieces = _PIECE.finditer(plain(phrase).strip(' .!"'))
    forms = list(_CONTRACTIONS.values())
    return "".join(forms[piece.lastindex - 1] if piece.lastindex else re.escape(piece[0]) for piece in pieces)


@lru_cache(maxsize=2048)
def _pattern(quotable: Quotable) -> re.Pattern[str]:
    before, after = quotable.marked.value
    return re.compile(f"{before}(?P<words>{phrase_pattern(quotable.words) or '(?!)'}){after}")


def taken_out(text: Text, quotables: Iterable[Quotable]) -> tuple[Text, list[tuple[str, int]]]:
    """What is left, and each quotation with the place in it where that stood."""
    edits: list[tuple[Span, str]] = []
    places, done, shortened = [], 0, 0
    for (start, end), words in sorted(quotations_in(text.plain, quotables), key=lambda one: (one[0][0], -one[0][1])):
        if start >= done:
            edits.append(((start, end), _GAP))
            places.append((words, start - shortened))
            done, shortened = end, shortened + end - start - len(_GAP)
    return text.edited(edits), places


def quotations_in(text: str, quotables: Iterable[Quotable]) -> Iterator[tuple[Span, str]]:
    for quotable in quotables:
        if could_be_in(text, quotable.words):
            yield from ((match.span("words"), quotable.words) for match in _pattern(quotable).finditer(text))


def could_be_in(text: str, phrase: str) -> bool:
    """A look for the phrase's longest word, which costs far less than compiling its pattern."""
    return _longest_word(phrase) in text


@lru_cache(maxsize=2048)
def _longest_word(words: str) -> str:
    return max(
        re.findall(r"(?<![\w{'])\w+(?![\w'])", re.sub(r"\b(?:cannot|will|have|not|are)\b", "", plain(words))),
        key=len,
        default="",
    )
