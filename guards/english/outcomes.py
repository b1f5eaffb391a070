"""What a decision's free text plainly says. Anything less than plain is unknown, and can only be quoted."""

import re
from dataclasses import dataclass

from guards.english.states import Result
from guards.english.text import plain
from guards.english.words import Words, topic_words, union

_GRANTED = "(?:covered|approved|accepted|payable|paid|upheld|granted)"
_REFUSED = "(?:denied|declined|excluded|rejected|refused|repudiated|ineligible|uncovered|disallowed)"
_NOT = r"(?:\bnot|n't|\bcannot|\bnever|\bno|\bnothing|\bnone|\bneither|\bunable)\b"

_PARTS = re.compile(
    rf"[;.] |,? but |(?:,| and) (?=[\w ]{{1,40}} (?:{_NOT}|{_REFUSED}))|,? (?=except|excluding|apart from)"
)
_UNSETTLED = re.compile(
    r"\?|\b(?:yet|pending|may|might|could|should|likely|unlikely|probably|possibly|provisional|tentative|conditional"
    r"|principle|if|unless|whether|awaiting|to be (?:decided|confirmed|determined)|tb[cd]|previously|initially"
    r"|originally|reversed|overturned|rescinded|revoked|withdrawn|reservation|elsewhere|another insurer|other insurer)"
    r"(?:ly)?\b|\b(?:subject to|for|under|until|once)(?: \w+){0,2} "
    r"(?:review|approval|inspection|investigation|verification|assessment|confirmation|processing|consideration)\b"
)
_NO_REFUSAL = re.compile(rf"(?:{_NOT}|\bwithout)(?: \w+)? (?:{_REFUSED}|exclusions?|deductible|excess|limit|cap)\b")
_REFUSES = re.compile(
    rf"{_NOT}(?: \w+){{0,3}} (?:{_GRANTED}|cover|coverage|pay|included)\b|\b{_REFUSED}\b|^(?:except|excluding|apart)"
)
_GRANTS = re.compile(rf"\b{_GRANTED}\b")
# Something else than the loss is what was paid or upheld, or somebody else pays.
_NOT_THE_LOSS = re.compile(
    rf"\b(?:premium|deductible|excess|denial|refusal|exclusion|appeal|complaint|report|documents?)(?: \w+)? {_GRANTED}"
    rf"|{_GRANTED} by (?:the )?(?:customer|insured|policyholder|third|other|landlord|tenant|warranty|manufacturer)"
)
_IN_PART = re.compile(r"\b(?:partly|partially|in part|partial)\b")
_CONDITION = re.compile(r"\b(?:deductible|excess|up to|limit|cap|capped|maximum|depreciation|less)\b")


@dataclass(frozen=True, slots=True)
class Wording:
    result: Result
    # Whether it names a deductible, a cap or the like, so that "in full" would change it.
    has_condition: bool
    granted: Words
    refused: Words


def read_wording(outcome: str) -> Wording:
    text = _NO_REFUSAL.sub("", plain(outcome).replace("_", " "))
    parts = _PARTS.split(text)
    refused = [part for part in parts if _REFUSES.search(part)]
    granted = [part for part in parts if part not in refused and _plainly_grants(part)]
    if _UNSETTLED.search(parts[0]) or any(map(_UNSETTLED.search, granted)) or not (granted or refused):
        result = Result.UNKNOWN
    elif _IN_PART.search(parts[0]) or (granted and refused):
        result = Result.PARTLY_COVERED
    else:
        result = Result.COVERED if granted else Result.NOT_COVERED
    granted_words = union(map(topic_words, granted))
    return Wording(
        result, bool(_CONDITION.search(text)), granted_words, union(map(topic_words, refused)) - granted_words
    )


def _plainly_grants(part: str) -> bool:
    grant = _GRANTS.search(part)
    return bool(grant and not re.search(_NOT, part[: grant.start()]) and not _NOT_THE_LOSS.search(part))
