"""Whether a clause says again, in its own words, what a text says."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from guards.english import numbers
from guards.english.cues import NEGATION
from guards.english.text import clauses, plain, sentences
from guards.english.times import HOURS_IN
from guards.english.vocabulary import TERMS
from guards.english.words import Words, content, kinds, stems, table

_SYNONYMS = table(
    call="call phone ring telephone contact touch callback hear",
    reply="reply respond answer response",
    adjuster="adjuster handler assessor surveyor appraiser",
    inspect="inspect inspection visit survey",
    review="review assess assessment examine look",
    need="need wait await require outstanding",
    send="send upload provide submit",
    book="book schedule arrange",
    photo="photo picture photograph",
    estimate="estimate quote",
    pay="pay paid payment",
    rise="raise increase rise affect impact higher",
    fee="fee charge penalty free cost",
    refund="refund reimburse back",
    cancel="cancel cancellation",
    vehicle="car vehicle",
    home="home house",
    deductible="deductible excess",
    cover="cover coverage include insure",
    usually="usually normally typically generally",
)
_AS_ONE = {word: min(words) for words in _SYNONYMS.values() for word in words}
# What stands before or after a term to deny it: "no late fee", "doesn't affect your premium", "the fee is waived".
_DENIED_BEFORE = re.compile(
    r"(?:\b(?:no|not|never|nothing|cannot)|n't|\bnon)\b(?:\W+\w+){0,6}\W*$"
    r"|\b(?:without|free of|waive\w*)(?:\W+\w+){0,2}\W*$"
)
_DENIED_AFTER = re.compile(
    r"(?:\W+\w+){0,3}?(?:n't|\W+(?:not|never|waived|unaffected|unchanged|protected|stays? the same|free))\b"
)
_DENIES_ITSELF = stems("free unlimited")
# "The card that was charged" tells of an event, and of no term.
_OF_THE_PRESENT = re.compile(r"(?<!was )(?<!were )\b\w+")
_REFUSING = NEGATION | stems("exclude exclusion except")
_CONDITION = re.compile(r" (?=(?:even if|if|provided|unless|as long as|when|once) )")
_TURN = re.compile(r"; | but | (?=except |excluding |unless )")
_PROSPECTIVE = re.compile(
    r"'ll\b|\b(?:will|would|shall|should|must|can|may|once|when|after|before|until|if|within|due|next|usually|normally"
    r"|typically|going|expect\w*|needs?|to be|please|await\w*|wait\w*)\b|^(?:customer|insured|policyholder|\w+) to \w"
)
_AWAITS = re.compile(
    r"\b(?:a?wait\w*|needs?|needed|outstanding|once|(?:to|please|must) (?:send|supply|provide|upload|post|submit))\b"
)
_COUNTED = re.compile(rf"(?<![\w$£€.,:-])(?P<count>{numbers.NUMBER}) (?:[a-z]+ )??(?P<thing>[a-z]{{3,}}s)\b")
# Periods are values, which are compared in any unit.
_UNITS = stems(" ".join([*HOURS_IN, "business"]))
_A_NEW_CLAIM = re.compile(r"\b(?:an?|another|new|second|separate) (?:\w+ )?claim\b")
_INSTRUCTION_TO_FILE = re.compile(r"(?:^|[,;:] )(?:please )?(?:submit|file|lodge) (?:it|this|the|your|now)\b")
_FILED = re.compile(r"\b(?:filed|submitted|lodged|opened|registered|logged|sent|gone|in)\b")
_OWN_DEED = re.compile(r"\b(?:i|we)(?:'ve| have| just| also| already| went| did| \w+ed| sent| put| set| made| told)\b")


def gist(words: Words) -> Words:
    return frozenset(_AS_ONE.get(word, word) for word in content(words))


def shared(words: Words, text: Words) -> float:
    """How much of what the words are about is in the text."""
    said = gist(words)
    return len(said & gist(text)) / len(said) if said else 0


def is_negated(words: Words) -> bool:
    return bool(words & NEGATION)


def denies(words: Words) -> bool:
    """As both "at no charge" and "free of charge" do."""
    return is_negated(words) != bool(words & _DENIES_ITSELF)


def are_opposed(one: Words, other: Words) -> bool:
    """Of two clauses that speak of the same. "Not paid" and "unpaid" agree."""
    has_a_prefix = any(f"un{word}" in rest for own, rest in ((one, other), (other, one)) for word in own - rest)
    return (denies(one) != denies(other)) != has_a_prefix


def counts_differ(said: str, text: str) -> bool:
    """Whether they count the same things, such as drivers or calls, and give other numbers."""
    own, theirs = _counts(said), _counts(text)
    return any(thing in theirs and not counts & theirs[thing] for thing, counts in own.items())


def _counts(text: str) -> dict[Words, set[object]]:
    counts = defaultdict[Words, set[object]](set)
    for match in _COUNTED.finditer(text):
        if (thing := stems(match["thing"])).isdisjoint(_UNITS):
            counts[thing].add(numbers.parse(match["count"]))
    return counts


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    words: Words
    clauses: tuple[str, ...]


@lru_cache(maxsize=1024)
def sentences_of(written: str) -> tuple[Sentence, ...]:
    text = plain(written)
    return tuple(
        Sentence(
            text[slice(*span)],
            stems(text[slice(*span)]),
            tuple(part for clause in clauses(text, span) for part in _CONDITION.split(text[slice(*clause)])),
        )
        for span in sentences(text)
    )


def is_prospective(text: str) -> bool:
    """Whether it tells what will or should happen, and not what has."""
    return bool(_PROSPECTIVE.search(text))


def is_own_deed(text: str) -> bool:
    """Whether the speaker says that they did something."""
    return bool(_OWN_DEED.search(text))


def is_an_instruction_to_file(text: str) -> bool:
    """And no report of a filing."""
    return bool(_INSTRUCTION_TO_FILE.search(text)) and not _FILED.search(text)


def speaks_of_a_new_claim(text: str) -> bool:
    return bool(_A_NEW_CLAIM.search(text))


def parts_by_cover(sentence: Sentence) -> list[tuple[Words, bool]]:
    """A sentence of policy wording in the parts that grant or refuse, each with whether it refuses."""
    return [(words, bool(words & _REFUSING)) for words in map(stems, _TURN.split(sentence.text))]


def stance(sentence: Sentence) -> set[tuple[str, bool]]:
    """Each term that a sentence speaks of, such as a fee, and whether it says that there is one."""
    return {
        (
            term,
            not (
                stems(word[0]) & _DENIES_ITSELF
                or _DENIED_BEFORE.search(clause, 0, word.start())
                or _DENIED_AFTER.match(clause, word.end())
            ),
        )
        for clause in sentence.clauses
        if kinds(stems(clause), TERMS)
        for word in _OF_THE_PRESENT.finditer(clause)
        for term in kinds(stems(word[0]), TERMS)
    }


def awaits_something(next_step: str) -> bool:
    return bool(_AWAITS.search(next_step))
