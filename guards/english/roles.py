"""What the words around a value call it: a deductible, an end date, the customer's handler."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from guards.english.spans import Span


class ValueRole(StrEnum):
    NONE = ""
    DEDUCTIBLE = auto()
    LIMIT = auto()
    PAYOUT = auto()
    PREMIUM = auto()
    AMOUNT_DUE = "amount due"
    AMOUNT_PAID = "amount paid"
    FEE = auto()
    START = "start date"
    END = "end date"
    DECIDED = "decision date"
    LOSS = "loss date"
    REPORTED = "date of reporting"
    DUE = "due date"
    PAID = "payment date"
    OBSERVED = "date of observation"
    HANDLER = auto()


@dataclass(frozen=True, slots=True)
class _Cue:
    before: re.Pattern[str]
    after: re.Pattern[str] | None


def _cue(before: str, after: str = "") -> _Cue:
    about = r"(?: (?:just|only|about|around|currently|still|now|actually|indeed|set at|an?|the|your|our))*"
    return _Cue(re.compile(rf"\b(?:{before}){about} $"), re.compile(after) if after else None)


# "The deductible on the home policy is", but not "what is left after the deductible is".
_ITS_OWN = r"(?<!after the )(?<!after your )(?<!less the )(?<!less your )(?<!minus the )(?<!minus your )"
_IS = (
    r"(?:(?: recorded| listed| shown)?"
    r"(?: (?:on|for|under|of|that applies to|there|here)(?: [\w'/-]+){0,6}(?:, [\w/-]+,)?)? "
    r"(?:is|was|are|would be|will be|comes to)|:| of| at|)"
)
_KIND_OF = (
    r"(?: (?!(?:less|minus|after|before|with|plus|the|your|an?|no|of|in|is|as|to|for|over|above|per)\b)[a-z/-]+){0,4}"
)
_NO_OTHER = r"\b(?!:| (?:of|is) \W?\d| \W?\d)"

AMOUNT_CUES = {
    ValueRole.DEDUCTIBLE: _cue(
        rf"{_ITS_OWN}(?:deductibles?|(?<!in )excess(?:es)?|own risk){_IS}|(?:pay|cover|bear) the first",
        rf"{_KIND_OF} (?:deductible|excess|own risk){_NO_OTHER}",
    ),
    ValueRole.LIMIT: _cue(
        rf"up to|capped at|as much as|limited to|insured for|(?:limit|cap|maximum|ceiling|sum insured){_IS}",
        rf"{_KIND_OF} (?:limit|cap|maximum|ceiling|sum insured){_NO_OTHER}",
    ),
    ValueRole.PREMIUM: _cue(rf"premiums?{_IS}", rf"{_KIND_OF} premium{_NO_OTHER}"),
    ValueRole.FEE: _cue(rf"fee{_IS}", rf"{_KIND_OF} fee{_NO_OTHER}"),
    ValueRole.AMOUNT_DUE: _cue(
        rf"you (?:still |currently )?owe|(?:amount|balance|total) (?:due|outstanding|owing|owed){_IS}",
        r"(?: is| still| remains)* (?:due|outstanding|owing|overdue)\b",
    ),
    ValueRole.PAYOUT: _cue(
        rf"you(?:'ll| will| would|'d| should| can expect to) (?:get|receive|be paid|be reimbursed)(?: back)?"
        rf"|we(?:'ll| will|'ve| have|'re| are)? (?:pay|paid|paying|reimburse)(?: you| out)?|(?:payout|settlement){_IS}",
        rf"{_KIND_OF} (?:payout|settlement){_NO_OTHER}",
    ),
}
_ON = r"(?: on|:)?"
DAY_CUES = {
    ValueRole.END: _cue(
        rf"(?:active|force|effect|valid|runs|running) (?:until|through|till|to)|(?:ends?|ending|expires|runs out){_ON}"
        rf"|(?:end|expiry|expiration) date{_IS}"
    ),
    ValueRole.START: _cue(
        rf"(?:began|started|starts|took effect){_ON}|start date{_IS}|start:|effective(?: from)?"
        r"|(?:active|force|effect) since"
    ),
    ValueRole.DECIDED: _cue(
        rf"(?:decided|approved|denied|declined|ruled|accepted|decision was made)(?: it| that| this)?(?: on|:)"
        rf"|decision dated?{_IS}"
    ),
    ValueRole.LOSS: _cue(rf"loss date{_IS}|date of loss{_IS}|(?:happened|occurred|stolen) on"),
    ValueRole.REPORTED: _cue(r"(?:reported|lodged|filed)(?: it| to us)?(?: on|:)"),
    ValueRole.DUE: _cue(rf"due(?: by)?{_ON}|due date{_IS}"),
    ValueRole.OBSERVED: _cue(rf"as of|as at|observed{_ON}|last (?:seen|checked){_ON}"),
}
_HANDLER = r"(?:adjust[eo]r|handler|assessor|officer|(?:case|claims?) (?:manager|officer|consultant|specialist|owner))"
PERSON_CUES = {
    ValueRole.HANDLER: _cue(
        rf"{_HANDLER}(?:{_IS}|,)|assigned to|handled by",
        rf"(?:,| is| has been| was)(?: assigned as)? (?:your|the)(?: [\w']+)? {_HANDLER}"
        r"| is (?:handling|looking after)| handled",
    )
}
_LONGEST_CUE = 70

_WAIVER = re.compile(
    r"(?<!see )(?<!shows )\b(?:no|zero|nil|without(?: an?| any)?|(?:n't|not) (?:have|pay|owe|be) (?:an?|any)) "
    r"(?:(?P<deductible>deductible|excess)|(?:upper )?(?P<limit>limit|cap|maximum))\b"
    r"(?! (?:is|was) (?:listed|shown|given|recorded))"
    r"|\b(?P<waived>deductible|excess) (?:is|was|has been|will be) waived"
)
_ASKS_OF_A_NUMBER = re.compile(r"\b(is|was) ((?:the|my|our) .{1,70}?) (\W?\d[\d,.]*(?: \w+)?)\?$")


def as_statement(question: str) -> str:
    """The cues know "the excess on the van is $200", and not "is the excess on the van $200?"."""
    return _ASKS_OF_A_NUMBER.sub(r"\2 \1 \3", question)


def role_at(text: str, span: Span, cues: Mapping[ValueRole, _Cue]) -> ValueRole:
    """In "up to $900, less a $50 excess", the word that follows a value is the nearer."""
    after = (role for role, cue in cues.items() if cue.after and cue.after.match(text, span[1]))
    before = (role for role, cue in cues.items() if cue.before.search(text, max(0, span[0] - _LONGEST_CUE), span[0]))
    return next(after, None) or next(before, ValueRole.NONE)


def waivers(text: str) -> Iterator[tuple[ValueRole, Span]]:
    """Each place that says that there is no deductible, or no limit."""
    return (
        (ValueRole.LIMIT if match["limit"] else ValueRole.DEDUCTIBLE, match.span()) for match in _WAIVER.finditer(text)
    )
