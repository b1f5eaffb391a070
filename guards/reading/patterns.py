"""The pattern reader: plain statements of the form "<thing> is <state>", from tables."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from guards.reading.labels import Label
from guards.reading.text import Span, sentences

_FILES = "photos?|pictures?|files?|documents?|receipt|estimate|quote|police report|upload"
# A thing, the states that it can be said to be in, and the label when that is said and when it is denied.
_STATEMENTS: list[tuple[str, str, Label, Label | None]] = [
    ("claim|loss|damage|repairs?|you|clm-[\\w-]+", "covered|approved", Label.COVERED, Label.NOT_COVERED),
    ("claim|loss|damage|clm-[\\w-]+", "denied|declined|excluded", Label.NOT_COVERED, None),
    ("claim|clm-[\\w-]+", "settled|paid out", Label.PAID_OUT, None),
    ("claim|clm-[\\w-]+", "closed", Label.STAGE_CLOSED, None),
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
# Questions, conditions, refusals, quotations and reports of the past are the learned reader's to make out.
_NOT_PLAIN = re.compile(
    r"""[?"]|\b(?:if|whether|once|when|until|unless|after|say|tell|confirm|mean|means|as of|last|earlier|asked)\b"""
)


def label_clauses(reply: str, clauses: Sequence[Span], question: str) -> list[set[Label]]:
    found = [
        (sentence[0] + match.end(), denied if match["denied"] else said)
        for sentence in sentences(reply)
        if not _NOT_PLAIN.search(words := reply[slice(*sentence)])
        for pattern, said, denied in _PATTERNS
        for match in pattern.finditer(words)
    ]
    labels: list[set[Label]] = [set() for _ in clauses]
    ends = [end for _, end in clauses]
    for end, label in found:
        if label:
            labels[bisect_left(ends, end)].add(label)
    return labels
