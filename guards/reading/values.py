"""References, amounts, dates and periods, parsed as values so that their spelling does not matter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from guards.reading import dates, numbers
from guards.reading.dates import Clock, Day, Period
from guards.reading.text import Span


@dataclass(frozen=True, slots=True)
class Reference:
    code: str


@dataclass(frozen=True, slots=True)
class FileName:
    name: str


@dataclass(frozen=True, slots=True)
class Version:
    number: int


@dataclass(frozen=True, slots=True)
class Amount:
    value: Decimal
    currency: str = ""

    def fits(self, other: "Amount") -> bool:
        return self.value == other.value and len({self.currency, other.currency} - {""}) <= 1


Value = Reference | FileName | Version | Amount | Day | Clock | Period


@dataclass(frozen=True, slots=True)
class Mention:
    """A value in a text. Its role is what the words around it call it, such as a deductible or an end date."""

    value: Value
    span: Span
    role: str = ""


FILE_NAME = re.compile(
    r"(?<![\w-])[\w-]{1,200}+\.(?:jpe?g|png|hei[cf]|webp|gif|tiff?|pdf|docx?|xlsx?|mp4|mov|zip|txt)\b"
)
REFERENCE = re.compile(
    r"(?<![\w-])(?:(?:hc|clm)(?:-[a-z0-9]{1,40}+){1,6}+"
    r"|[a-z]{1,5}+(?:-[a-z0-9]{1,12}){0,3}-?\d{5,40}+[a-z0-9]{0,12}+"
    r"|[a-z]{2,5}+(?:-\d{2,8}+){2,4}+)(?!\w)"
)
_NUMBERED = re.compile(
    r"(?:(?<=#)|(?<=number )|(?<=number is )|(?<=reference )|(?<=reference is )|(?<=ref ))\d{5,40}\b"
)
_VERSION = re.compile(r"\b(?:v|version )(\d{1,4})\b")

_CURRENCIES = {
    "USD": ("us$", "$", "usd", "us dollars", "dollars", "dollar", "bucks"),
    "GBP": ("£", "gbp", "pounds", "quid"),
    "EUR": ("€", "eur", "euros", "euro"),
    "%": ("%", "percent", "per cent"),
}
_CURRENCY_OF = {word: code for code, words in _CURRENCIES.items() for word in words}
_CURRENCY = "|".join(map(re.escape, _CURRENCY_OF))
_AMOUNT = re.compile(
    rf"(?<![\w.,])(?:(?P<before>us\$|[$£€]|usd|gbp|eur) ?)?(?P<number>{numbers.NUMBER})(?P<thousands>k\b| grand\b)?"
    rf"(?:[ -]?(?P<after>{_CURRENCY})(?![a-z]))?"
)
# Words before a value, and words after it, that give it a role.
_AMOUNT_ROLES = {
    "deductible": (
        r"(?:deductible|excess)(?: is| of|:| was)? |(?:minus|less)(?: an?| the| your)? |the first ",
        r"(?: \w+){0,2} (?:deductible|excess)",
    ),
    "limit": (
        r"(?:up to|capped at|as much as|(?:limit|cap|maximum|ceiling)(?: is| of| at|:)?|limited to)(?: an?)? ",
        r" (?:limit|cap|maximum|ceiling)",
    ),
}
_WAIVER = re.compile(
    r"(?:(?<=with )no|(?<=, )no|(?<=and )no|(?<=there's )no|(?<=there is )no|without(?: an?| any)?) "
    r"(?:(?P<deductible>deductible|excess)|(?:upper )?(?P<limit>limit|cap|maximum))\b"
)
_DAY_ROLES = {
    "end": (
        (
            r"(?:until|through|till|(?:ends?|ended|expire[sd]?|renews|lapsed|runs out|ran out)(?: on)?|"
            r"(?:end|expiry) date(?: is| of|:)?|end:|runs to)(?: the)? "
        ),
        None,
    ),
    "start": (
        (
            r"(?:(?:began|started|starts|took effect)(?: on)?|start date(?: is| of|:)?|start:|effective(?: from)?|"
            r"(?:active|force|effect) since)(?: the)? "
        ),
        None,
    ),
    "decided": (
        (
            r"(?:(?:decided|approved|denied|declined|ruled|accepted|decision was made)(?: it| that| this)?(?: on|"
            r":)|decision date:?)(?: the)? "
        ),
        None,
    ),
    "loss": (r"(?:loss date(?: is| of|:)?|date of loss(?: is|:)?|(?:happened|occurred|stolen) on)(?: the)? ", None),
    "observed": (r"(?:as of|as at|observed(?: on|:)?|last (?:seen|checked)(?: on)?)(?: the)? ", None),
}
_Roles = dict[str, tuple[re.Pattern[str], re.Pattern[str] | None]]
_LONGEST_CUE = 30


def _compiled(roles: dict[str, tuple[str, str]] | dict[str, tuple[str, None]]) -> _Roles:
    return {
        role: (re.compile(rf"\b(?:{before})$"), re.compile(after) if after else None)
        for role, (before, after) in roles.items()
    }


_ROLES: dict[type, _Roles] = {Amount: _compiled(_AMOUNT_ROLES), Day: _compiled(_DAY_ROLES)}


def find_values(text: str, *, bare_numbers: bool = False) -> list[Mention]:
    """Every value in normalised text. With `bare_numbers`, a number with no currency is an amount too."""
    found: list[Mention] = []
    rest = text
    for reader in (_files, _references, _versions, dates.days, dates.clocks, dates.periods, dates.partial_days):
        taken = list(reader(rest))
        found += [Mention(value, span, _role(value, span, text)) for value, span in taken]
        rest = _blank(rest, [span for _, span in taken])
    for amount, span in _amounts(rest):
        role = _role(amount, span, text)
        if amount.currency or bare_numbers or (role and amount.value >= 25):
            found.append(Mention(amount, span, role))
    return sorted(found, key=lambda mention: mention.span)


def waivers(text: str, span: Span) -> Iterator[tuple[str, Span]]:
    """Each place within `span` that says that there is no deductible, or no limit, with that role."""
    return ((match.lastgroup or "", match.span()) for match in _WAIVER.finditer(text, *span))


def _files(text: str) -> Iterator[tuple[Value, Span]]:
    return ((FileName(match[0]), match.span()) for match in FILE_NAME.finditer(text))


def _references(text: str) -> Iterator[tuple[Value, Span]]:
    matches = sorted([*REFERENCE.finditer(text), *_NUMBERED.finditer(text)], key=re.Match.span)
    return (
        (Reference(match[0].upper()), match.span())
        for match in matches
        if not _AMOUNT.fullmatch(match[0]) or match[0].isdigit()
    )


def _versions(text: str) -> Iterator[tuple[Value, Span]]:
    return ((Version(int(match[1])), match.span()) for match in _VERSION.finditer(text))


def _amounts(text: str) -> Iterator[tuple[Amount, Span]]:
    for match in _AMOUNT.finditer(text):
        value = numbers.parse(match["number"])
        currency = _CURRENCY_OF.get(match["before"] or match["after"], "")
        if value is not None and not (value == 100 and currency == "%"):
            yield Amount(value * 1000 if match["thousands"] else value, currency), match.span()


def _role(value: Value, span: Span, text: str) -> str:
    roles = _ROLES.get(type(value), {})
    for role, (before, _) in roles.items():
        if before.search(text, max(0, span[0] - _LONGEST_CUE), span[0]):
            return role
    return next((role for role, (_, after) in roles.items() if after and after.match(text, span[1])), "")


def _blank(text: str, spans: list[Span]) -> str:
    """Hide what one reader took, so that the digits of a reference are not read again as a date."""
    parts, done = list[str](), 0
    for start, end in spans:
        parts += text[done:start], "\0" * (end - start)
        done = end
    return "".join(parts) + text[done:]
