"""Link what is said of a line of cover to its record."""

from collections.abc import Iterator, Sequence

from guards.english import cues
from guards.english.vocabulary import LINES, PRODUCTS
from guards.english.words import content, kinds, spaced, stems, union
from guards.linking.statements import Statement
from guards.linking.subjects import Sides, best, owned, said
from guards.reading.labels import Label
from guards.reading.phrases import Assertion, Phrase
from guards.records.types import Coverage, Policy


def lines_named(phrase: Phrase, lines: Sequence[Coverage]) -> list[Coverage]:
    """By a line's whole name, or else by most of it or another word for its kind."""

    def score(line: Coverage) -> float:
        name = content(stems(spaced(line.name))) - cues.OF_A_LINE
        share = len(phrase.words & name) / len(name) if name else 0
        is_of_its_kind = bool(kinds(phrase.words, LINES) & kinds(name, LINES))
        if share == 1:
            return 2
        return share + is_of_its_kind if is_of_its_kind or share > 1 / 2 else 0

    return best(lines, score)


def of_lines(assertion: Assertion, sides: Sides) -> Iterator[Statement]:
    words, lines = assertion.phrase.words, sides.known.all(Coverage)
    lines = owned(assertion.sentence, lines) or lines
    found = lines_named(assertion.phrase, lines)
    unlisted = kinds(words, LINES) - kinds(union(line.words for line in lines), LINES)
    if assertion.label is Label.NOT_COVERED and lines:
        # That a line is missing is borne out by the policy whose lines are listed.
        yield said(assertion, found[0] if found and not unlisted else Policy(number=lines[0].policy_number))
    elif assertion.label is Label.COVERED and (found or not unlisted):
        yield from (said(assertion, line) for line in found or lines)
        # "You have home cover" may mean the policy itself.
        policies = (one for one in sides.known.all(Policy) if kinds(words, PRODUCTS) & kinds(one.words, PRODUCTS))
        yield from (said(assertion, policy, repeats=True) for policy in policies)
