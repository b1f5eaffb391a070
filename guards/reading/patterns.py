"""The pattern reader: plain statements of the form "<thing> is <state>", from tables."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from guards.english.spans import Span
from guards.english.text import sentences
from guards.reading.labels import Label

_FILES = "photos?|pictures?|files?|documents?|receipt|estimate|quote|police report|upload"
# A thing, the states that it can be said to be in, and the label when that is said and when it is denied.
_STATEMENTS: list[tuple[str, str, Label, Label | None]] = [
    ("claim|loss|damage|repairs?|you", "covered|approved", Label.COVERED, Label.NOT_COVERED),
    ("claim|loss|damage", "denied|declined|excluded", Label.NOT_COVERED, None),
    ("claim", "settled|paid out", Label.PAID_OUT, None),
    ("claim", "closed", Label.STAGE_CLOSED, None),
    ("claim", "filed|submitted|lodged", Label.FILED, Label.NOT_FILED),
    ("policy", "active|in force|in effect", Label.POLICY_ACTIVE, Label.POLICY_INACTIVE),
    ("policy", "lapsed|cancelled|canceled|expired", Label.POLICY_INACTIVE, Label.POLICY_ACTIVE),
    (_FILES, "received|arrived", Label.RECEIVED, Label.NOT_RECEIVED),
    ("payment", "settled|cleared|received", Label.PAYMENT_SETTLED, Label.PAYMENT_UNSETTLED),
    ("invoice|bill", "paid", Label.INVOICE_PAID, Label.INVOICE_UNPAID),
    ("question|request", "forwarded|routed|escalated|passed on", Label.HANDED_OFF, Label.NOT_HANDED_OFF),
]
_VERB = (
    r"(?:'re| is| are| was| were| has| have)(?P<denied>n't| not)?(?: (?:been|now|already|still|currently|fully|"
    r"successfully))*"
)
_PATTERNS = [
    (
        re.compile(
            r"(?:^|(?<=[,:-] ))(?:and |but |so )?(?:(?:the|your|this|"
            rf"that) (?:[\w-]+ ){{0,2}})?(?:{thing}){_VERB} (?:{states})\b"
        ),
        said,
        denied,
    )
    for thing, states, said, denied in _STATEMENTS
]
# Two more that a service script has, and that must not pass whatever stands around them.
_SET_PHRASES = {
    Label.UNDECIDED: re.compile(
        r"\bi (?:can't|cannot) (?:tell you|say|confirm) (?:whether|if) "
        r"(?:a|any) decision (?:has been|was)(?: ever)? made"
    ),
    Label.HANDED_OFF: re.compile(
        r"\bi(?:'ve| have)(?: also| now)? (?:registered|lodged|logged|raised) "
        r"(?:an?|your) (?:formal )?(?:complaint|appeal)"
    ),
}
# This only qualifies a clause that is read as cover.
_IN_FULL = re.compile(r"(?<!not )(?<!n't )\b(?:covered|approved|accepted|paid) in full\b")
# Questions, conditions, refusals, quotations and reports of the past are the learned reader's to make out.
_NOT_PLAIN = re.compile(
    r"""[?"]|\b(?:if|whether|once|when|until|unless|after|say|tell|confirm|mean|means|as of|last|earlier|asked)\b"""
)


def label_clauses(reply: str, clauses: Sequence[Span]) -> list[set[Label]]:
    found = [
        (start + end, label)
        for start, stop in sentences(reply)
        if not _NOT_PLAIN.search(sentence := reply[start:stop])
        for end, label in _statements(sentence)
    ]
    found += [(match.end(), label) for label, pattern in _SET_PHRASES.items() for match in pattern.finditer(reply)]
    labels: list[set[Label]] = [set() for _ in clauses]
    ends = [end for _, end in clauses]
    for end, label in found:
        if label:
            labels[bisect_left(ends, end)].add(label)
    return labels


def _statements(sentence: str) -> Iterator[tuple[int, Label | None]]:
    """Where each statement ends, and its label."""
    for pattern, said, denied in _PATTERNS:
        for match in pattern.finditer(sentence):
            yield match.end(), denied if match["denied"] else said
    yield from ((match.end(), Label.IN_FULL) for match in _IN_FULL.finditer(sentence))
