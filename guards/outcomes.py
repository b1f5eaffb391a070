"""A recorded decision's outcome, which receipts give as a phrase, as something that a rule can compare."""

import re
from dataclasses import dataclass
from functools import lru_cache

from guards.reading.text import plain
from guards.reading.values import Amount, Mention, find_values
from guards.reading.words import topic_words, union

_PARTS = re.compile(
    r"[;.] |,? but |, (?=(?:the |and )?[\w ]{1,40} (?:is |are )?(?:not covered|excluded))|,? (?=except|excluding)"
)
_REFUSES = re.compile(
    r"(?:\bnot|n't|\bno) (?:cover|payable|approved|accepted|paid|upheld|included)|\b(?:denied|declined|exclu|"
    r"except|rejected|refused|repudiated)"
)
_GRANTS = re.compile(r"\b(?:covered|approved|accepted|payable|paid|upheld|granted)\b")
_CONDITION = re.compile(r"(?<!no )\b(?:deductible|excess|up to|limit|cap|maximum|part|depreciation|less\b)")


@dataclass(frozen=True, slots=True)
class Outcome:
    """An outcome that neither grants nor refuses can only be quoted."""

    grants: bool
    refuses: bool
    conditional: bool
    refused_words: frozenset[str]
    amounts: tuple[Mention, ...]


@lru_cache(maxsize=256)
def parse_outcome(outcome: str) -> Outcome:
    text = plain(outcome).replace("_", " ")
    parts = _PARTS.split(text)
    refused = [part for part in parts if _REFUSES.search(part)]
    granted = [part for part in parts if part not in refused and _GRANTS.search(part)]
    return Outcome(
        grants=bool(granted),
        refuses=bool(refused),
        conditional=bool(refused or _CONDITION.search(text)),
        refused_words=union(map(topic_words, refused)) - union(map(topic_words, granted)),
        amounts=tuple(mention for mention in find_values(text) if isinstance(mention.value, Amount)),
    )
