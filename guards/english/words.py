"""Words as stems, so that "flooded", "floods" and "flooding" are one."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

import snowballstemmer

Words = frozenset[str]
Table = Mapping[str, Words]

# Letters that touch a digit are part of a number, and no word.
_WORD = re.compile(r"(?<![^\W_])(?<!\d[-/])[^\W\d_]{2,40}+(?!\d|(?:[-/][a-z]{1,4}){0,3}[-/]\d)")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT = re.compile(r"n't\b|(?<=\bcan)not\b")


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def whole_words(text: str) -> list[str]:
    return _WORD.findall(_NOT.sub(" not", text.lower()))


def stems(text: str) -> Words:
    return frozenset(map(_stem, whole_words(text)))


def spaced(name: str) -> str:
    """A name from code, such as `sendDocuments` or `awaiting_evidence`, as words."""
    return " ".join(re.split(r"[\s_.]+", _CAMEL_HUMP.sub(" ", name))).strip().lower()


def table(**rows: str) -> dict[str, Words]:
    return {name: stems(words) for name, words in rows.items()}


def kinds(words: Words, rows: Table) -> set[str]:
    return {kind for kind, members in rows.items() if words & members}


def union(groups: Iterable[Words]) -> Words:
    return frozenset().union(*groups)


_COMMON = stems(
    "a an the and or but of to in on at by for from with without under over up down out off into is are was were be "
    "been being it its this that these those my your our their his her me you we they he she not no yes as if so do "
    "does did has have had will would can could should may might just also too only now then there here what which "
    "who when where how why all any both each other some more about after before while during per than very still "
    "yet already get got let ll re ve ca wo am us them him yours itself well good news sorry afraid "
    "someone something one two new same last next first please thanks hi hello ok okay great right"
)
_OF_THE_TRADE = stems(
    "claim policy cover covered coverage decision decided damage damaged loss repair repairs cost costs subject "
    "deductible excess usd gbp eur limit apply applies approved accepted denied declined exclusion excluded pay paid "
    "less minus payment payable part partly partially full caused insurance status update need check number reference"
)


def content(words: Words) -> Words:
    """Without the words that only hold a sentence together."""
    return words - _COMMON


@lru_cache(maxsize=512)
def topic_words(text: str) -> Words:
    """The words that can tell one record from another."""
    return stems(text) - _COMMON - _OF_THE_TRADE
