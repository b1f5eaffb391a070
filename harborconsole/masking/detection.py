"""Where a text holds a card, social security, national insurance or bank account number."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from stdnum import iban, luhn
from stdnum.us import ssn

Span = tuple[int, int]

_SPACE = r"[ \u00a0\u202f]"
_BREAK = r"[-. \u00a0\u202f\u2010-\u2013]"
# Not the tail of another number or of an amount, and not the start of one.
_START, _END = r"(?<![^\W_])(?<![$£€₹¥])(?<!\d[.,])(?<![^\W_][-/])", r"(?![^\W_]|[.,]\d)"
_GROUP = re.compile(r"\d+")
_RUN = re.compile(rf"(?<![\d$£€₹¥])\d+(?:{_BREAK}{{1,3}}\d+)*")
# Each card network's first digits, with its lengths. Luhn's check alone passes one number in ten.
_CARD = re.compile(r"4\d{15}(?:\d{3})?|(?:5[0-8]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:35|6\d|8[12])\d{14,17}")
_LONGEST_CARD = 19
# In long groups, or digit by digit. Dates and telephone numbers come in pairs.
_CARD_LAYOUT = re.compile(r"(?<!\+)(?:(?:\d{3,}\D+)*\d+|(?:\d\D+)+\d)")
_SOCIAL_SECURITY = re.compile(rf"{_START}\d{{3}}({_BREAK})\d\d\1\d{{4}}{_END}(?!-\d)")
# As HMRC allots them. They have no check digit.
_NATIONAL_INSURANCE = re.compile(
    rf"{_START}(?!BG|GB|KN|NK|NT|TN|ZZ)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z](?:[- ]?\d\d){{3}}[- ]?[A-D]\b", re.IGNORECASE
)
_IBAN_START = re.compile(rf"{_START}(?=([A-Z]{{2}}\d\d(?:{_SPACE}?[A-Z\d]){{11,30}}))", re.IGNORECASE)
_WORD = re.compile(r"\w+")

_KINDS = (
    r"social security|ssn|national insurance|ni n(?:umber|o)|nino|bank (?:account|details)|account n(?:umber|o)"
    r"|routing|sort code|iban|bsb|card (?:number|details)"
)
_LINK = r"(?:[^\w$£€₹¥]{1,4}(?:number|num|no|nr|is|was|it|s|my|the)){0,5}[^\w$£€₹¥]{1,8}"
_DIGITS = (
    rf"(?!\d{{4}}-\d\d-\d\d\b|\d\d-\d\d-\d{{4}}\b)(?P<number>\d{{6,19}}|\d{{1,5}}(?:(?:-|{_SPACE})\d{{1,7}}){{1,5}})"
)
_NAMED = re.compile(
    rf"\b(?:{_KINDS}|social|account|acct|a/c|aba|card|visa|mastercard|amex){_LINK}"
    rf"(?:(?P<letters>[a-z]{{2}}) ?(?=(?:\d\d ?){{3}}[a-d]\b))?{_DIGITS}(?(letters)|{_END})",
    re.IGNORECASE,
)
_BARE = re.compile(rf"{_START}{_DIGITS}{_END}")
_SECURITY_CODE = re.compile(rf"\b(?:cv[vc]2?|security code){_LINK}(?P<number>\d{{3,4}}){_END}", re.IGNORECASE)
_MENTION = re.compile(rf"\b(?:{_KINDS})", re.IGNORECASE)
_OF_A_RECORD = re.compile(rf"\b(?:claim|policy|quote|invoice|reference)(?: id)?{_LINK}$", re.IGNORECASE)
_ROOM_FOR_A_NAME = 40
SHORTEST = 6


def digits_of(text: str) -> str:
    return "".join(str(int(digit)) for digit in text if digit.isdecimal())


def named(text: str) -> Iterator[Span]:
    """Numbers that the words before them show to be secret. A mistyped one is found too."""
    yield from (match.span("number") for match in _SECURITY_CODE.finditer(text))
    yield from _long_enough(_NAMED, text)


def bare(text: str) -> Iterator[Span]:
    """Any number that could answer a request for one."""
    return _long_enough(_BARE, text)


def _long_enough(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    return (match.span("number") for match in pattern.finditer(text) if len(digits_of(match["number"])) >= SHORTEST)


def speaks_of_a_secret(text: str) -> bool:
    return bool(_MENTION.search(text))


def is_called_a_record(text: str, span: Span) -> bool:
    return bool(_OF_A_RECORD.search(text, max(0, span[0] - _ROOM_FOR_A_NAME), span[0]))


def checked(text: str) -> Iterator[Span]:
    """Numbers that pass their own kind's check, whatever stands beside them."""
    for match in _IBAN_START.finditer(text):
        ends = [word.end() for word in _WORD.finditer(text, *match.span(1))]
        yield from ((match.start(), end) for end in ends if iban.is_valid(text[match.start() : end]))
    for digits, span in groupings(text, longest=_LONGEST_CARD):
        if _CARD.fullmatch(digits) and _CARD_LAYOUT.fullmatch(text, *span) and luhn.is_valid(digits):
            yield span
    yield from (match.span() for match in _SOCIAL_SECURITY.finditer(text) if ssn.is_valid(digits_of(match[0])))
    yield from (match.span() for match in _NATIONAL_INSURANCE.finditer(text))


def groupings(text: str, *, longest: int) -> Iterator[tuple[str, Span]]:
    """Each stretch of whole groups of digits, since an expiry date may follow a card after one more space."""
    for run in _RUN.finditer(text):
        groups = [(digits_of(group[0]), *group.span()) for group in _GROUP.finditer(text, *run.span())]
        for first, (_, start, _) in enumerate(groups):
            digits = ""
            for group, _, end in groups[first : first + longest]:
                if len(digits := digits + group) > longest:
                    break
                if len(digits) >= SHORTEST:
                    yield digits, (start, end)


def shaped(text: str, shapes: Sequence[str]) -> Iterator[Span]:
    """In a shape, `#` is a digit and `@` a letter."""
    return (match.span() for shape in shapes for match in _pattern(shape).finditer(text))


@lru_cache(maxsize=256)
def _pattern(shape: str) -> re.Pattern[str]:
    signs = {"#": r"\d", "@": "[a-z]", "-": "[- ]?", " ": "[- ]?"}
    return re.compile(_START + "".join(signs.get(one) or re.escape(one) for one in shape) + _END, re.IGNORECASE)
