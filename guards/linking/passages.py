"""Link what is said in general, of terms or of policy wording, to a text that says the same."""

from collections.abc import Iterator, Sequence

from guards.english import cues, likeness
from guards.english.likeness import Sentence, gist, sentences_of, shared
from guards.english.values import fits_any
from guards.english.vocabulary import PRODUCTS, TERMS
from guards.english.words import content, kinds, stems, union
from guards.linking.derived import in_the_replys_terms
from guards.linking.statements import Statement
from guards.linking.subjects import Meanings, Sides, said
from guards.reading.labels import Label
from guards.reading.phrases import Assertion
from guards.records.types import Coverage, Decision, Other, Policy, Record

# How many of an assertion's words a text must have. Both were chosen by the errors on the tuning sets: fewer will do
# where the two also take the same side on a term, such as a fee.
_SHARE_OF_WORDS, _SHARE_WITH_A_TERM = 1 / 2, 1 / 3
# A clause with so many of another's words is that clause over again.
_SHARE_OF_A_TWIN, _FEWEST_IN_A_TWIN = 2 / 3, 2

_Side = tuple[str, bool]


def sentences_in(record: Record) -> list[Sentence]:
    texts = [*record.texts, record.wording] if isinstance(record, Decision) else record.texts
    return [sentence for text in texts for sentence in sentences_of(text)]


def link_terms(assertion: Assertion, sides: Sides) -> Meanings:
    if _only_leads_in(assertion, sides):
        return []
    sources = (
        record
        for record in (*sides.known.passages, *sides.known.established)
        if _gives_the_terms(record, assertion, sides)
    )
    source = next(sources, None)
    return [[said(assertion, source, repeats=source is not None)]]


def _only_leads_in(assertion: Assertion, sides: Sides) -> bool:
    """An opening such as "Sometimes, yes" means whatever the terms after it say, and those are checked."""
    own = assertion.sentence
    is_bare = len(content(own.words)) <= 1 and not (
        own.mentions or kinds(own.words, TERMS) or likeness.denies(own.words)
    )
    return is_bare and own.span[0] == 0 and any(one.span > own.span for one in sides.reading.asserted(Label.TERMS))


def _gives_the_terms(record: Record, assertion: Assertion, sides: Sides) -> bool:
    """It speaks of the same things, and takes the same side on each."""
    own, theirs = sentences_of(assertion.phrase.text), sentences_in(record)
    stance = {side for sentence in own for side in likeness.stance(sentence)}
    if not theirs or not all(_takes(side, stance, assertion, theirs) for side in stance):
        return False
    if any(_contradicts(clause, theirs) for sentence in own for clause in sentence.clauses):
        return False
    if any(_adds_an_exception(clause, theirs) for sentence in own for clause in sentence.clauses[1:]):
        return False
    if likeness.counts_differ(assertion.phrase.text, " ".join(sentence.text for sentence in theirs)):
        return False
    values = [mention.value for mention in assertion.phrase.mentions]
    if values and all(fits_any(value, in_the_replys_terms(record.facts, value, sides)) for value in values):
        return True
    text = union(sentence.words for sentence in theirs)
    enough = _SHARE_WITH_A_TERM if stance else _SHARE_OF_WORDS
    return max(shared(assertion.phrase.words, text), shared(assertion.sentence.words, text)) >= enough


def _takes(side: _Side, stance: set[_Side], assertion: Assertion, sentences: Sequence[Sentence]) -> bool:
    """Of the sentences about that term, one of the nearest does. An assertion of both sides may draw on any."""
    term, exists = side
    on_it = [one for one in sentences if term in dict(likeness.stance(one))]
    if (term, not exists) in stance:
        return any(side in likeness.stance(one) for one in on_it)
    nearness = [shared(assertion.sentence.words, one.words) for one in on_it]
    return any(side in likeness.stance(one) for one, near in zip(on_it, nearness, strict=True) if near == max(nearness))


def _contradicts(clause: str, sentences: Sequence[Sentence]) -> bool:
    """It has the words of some clause of theirs, and the opposite sense of every such one."""
    words = stems(clause)
    twins = [
        theirs
        for sentence in sentences
        for theirs in map(stems, sentence.clauses)
        if len(gist(words) & gist(theirs)) >= _FEWEST_IN_A_TWIN and shared(words, theirs) >= _SHARE_OF_A_TWIN
    ]
    # Beside "ask for it", what "ask for it at no charge" denies is the charge.
    comparable = [twin for twin in twins if kinds(twin, TERMS) or not kinds(words, TERMS)]
    return bool(comparable) and all(likeness.are_opposed(words, twin) for twin in comparable)


def _adds_an_exception(clause: str, sentences: Sequence[Sentence]) -> bool:
    """It waives or rules out something, where the text does neither."""
    words = stems(clause)
    rules_out = words & cues.WAIVED or (likeness.is_negated(words) and words & cues.ABLE)
    return bool(rules_out) and not any(one.words & (cues.WAIVED | cues.NEGATION | cues.ONLY) for one in sentences)


def in_policy_wording(assertion: Assertion, sides: Sides) -> Iterator[Statement]:
    """The passages that say the same of cover, and the customer's own records whose descriptions do."""
    yield from (said(assertion, one) for one in sides.known.passages if _says_the_same_of_cover(one, assertion))
    own = (one for one in sides.known.established if isinstance(one, Coverage | Policy | Other | Decision))
    yield from (said(assertion, one, repeats=True) for one in own if _says_the_same_of_cover(one, assertion))


def _says_the_same_of_cover(record: Record, assertion: Assertion) -> bool:
    """Its nearest words must grant where the assertion grants, and refuse where it refuses."""
    words, sentences = assertion.phrase.words - cues.OF_A_LINE, sentences_in(record)
    if shared(words, union(sentence.words for sentence in sentences)) < _SHARE_OF_WORDS:
        return False
    parts = [part for sentence in sentences for part in likeness.parts_by_cover(sentence)]
    # Which policy is spoken of does not say which of its parts is.
    words = content(words) - cues.A_POLICY - union(PRODUCTS.values()) or words
    most = max(shared(words, part) for part, _ in parts)
    return (assertion.label is Label.NOT_COVERED) in {refuses for part, refuses in parts if shared(words, part) == most}
