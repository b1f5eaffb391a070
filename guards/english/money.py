"""Amounts in any currency, and percentages."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from babel.numbers import get_currency_name, get_currency_symbol
from iso4217 import Currency

from guards.english import numbers
from guards.english.spans import Span

PERCENT = "%"
MINOR_DIGITS = {currency.code: currency.exponent for currency in Currency if currency.exponent is not None}

# Beside a number, these codes and names are likelier to be ordinary words.
_ORDINARY = frozenset("all bam bob cup gel mad mop pen rub sos top try ron won real sol som mark unit euro".split())
_LOCAL_NAMES = {
    "bucks": "USD CAD AUD NZD",
    "quid": "GBP",
    "euro": "EUR",
    "au$": "AUD",
    "c$": "CAD",
    "s$": "SGD",
    "us$": "USD",
    "rs": "INR PKR LKR NPR MUR SCR",
    "fr": "CHF",
    "sfr": "CHF",
    "kc": "CZK",
    "crowns": "CZK DKK ISK NOK SEK",
    "reais": "BRL",
    "nis": "ILS",
    "tl": "TRY",
    "s/": "PEN",
    "r": "ZAR",
    "r$": "BRL",
    "rm": "MYR",
    "rp": "IDR",
    "ksh": "KES",
    "dh": "AED MAD",
    "dhs": "AED MAD",
    "kr": "SEK NOK DKK ISK",
    "zł": "PLN",
    "¥": "CNY",
    "₦": "NGN",
    "฿": "THB",
    "₺": "TRY",
    "₽": "RUB",
    "%": PERCENT,
    "percent": PERCENT,
    "per cent": PERCENT,
}


def _currency_names() -> dict[str, frozenset[str]]:
    """Each code, sign and name, with the currencies that it may stand for."""
    names = defaultdict(set)
    for code in MINOR_DIGITS:
        in_full = [get_currency_name(code, count, "en") for count in (1, 2)]
        units = [name.split()[-1] for name in in_full]
        if units[0].lower() in ("dollar", "peso"):
            units.append("$")
        for name in (code, get_currency_symbol(code, "en"), *in_full, *units):
            if name.lower() not in _ORDINARY and not name.endswith(")"):
                names[name.lower()].add(code)
    for name, codes in _LOCAL_NAMES.items():
        names[name].update(codes.split())
    return {name: frozenset(codes) for name, codes in names.items()}


_CURRENCIES = _currency_names()
_LONGEST_FIRST = sorted(_CURRENCIES, key=len, reverse=True)
# Any sign counts, also after a country's letters: an amount that is not known for one would go unchecked.
_ANY_SIGN = r"[a-z]{0,3}[$£¥\u20a0-\u20c0]"
_SIGNS = "|".join([_ANY_SIGN, *(re.escape(name) for name in _LONGEST_FIRST if not name.replace(" ", "").isalpha())])
_NAMES = "|".join(name for name in _LONGEST_FIRST if " " in name and name.replace(" ", "").isalpha())
_AMOUNT = re.compile(
    rf"(?<![\w.,])(?:(?P<before>{_SIGNS}|[a-z]{{1,3}}(?=\.? ?\d))(?<!%)(?:(?<=[a-z]{{2}})\.)? ?)?"
    rf"(?P<number>{numbers.NUMBER})"
    rf"(?: ?(?P<multiple>{'|'.join(numbers.MULTIPLES)})s?\b)?"
    rf"(?=(?P<rest>[ -]?(?P<after>(?:{_SIGNS})(?! ?\d)|(?:{_NAMES}|[^\W\d_]{{2,10}})\b)))?"
)
_IN_A_NAME = re.compile(r"[a-z]\d++(?!,\d{3})")  # As in "the m25".
_CENTS = re.compile(
    rf"(?:,? and)? (?P<cents>{numbers.IN_WORDS}|\d\d?) (?:cents?|pence|paise|p)\b"
    rf"| (?P<bare>{numbers.IN_WORDS})(?=[.,;]|$| (?:a|per|on|for|is|was|in|from|to)\b)"
)


@dataclass(frozen=True, slots=True)
class Amount:
    """`currencies` are those that it may be in: several for "$", and none for a bare number."""

    value: Decimal
    currencies: frozenset[str] = frozenset()

    def fits(self, known: "Amount") -> bool:
        is_open = not (self.currencies and known.currencies) and PERCENT not in self.currencies | known.currencies
        return self.value == known.value and (is_open or bool(self.currencies & known.currencies))


def _currencies(name: str | None) -> frozenset[str] | None:
    if name in _CURRENCIES:
        return _CURRENCIES[name]
    if name and re.fullmatch(_ANY_SIGN, name):
        return _CURRENCIES.get(name[-1], frozenset(MINOR_DIGITS))
    return None


def amounts(text: str) -> Iterator[tuple[Amount, Span]]:
    """Every number, with its currency where one stands beside it."""
    done = 0
    for match in _AMOUNT.finditer(text):
        value = numbers.parse(match["number"])
        if value is None or match.start() < done:
            continue
        before, after = _currencies(match["before"]), _currencies(match["after"])
        if not before and len(match["before"] or "") == 1 and _IN_A_NAME.match(text, match.start()):
            continue
        done = match.end("rest") if after else match.end()
        value *= numbers.MULTIPLES.get(match["multiple"], 1)
        if after and (minor := _CENTS.match(text, done)):
            value += (numbers.parse(minor["cents"] or minor["bare"]) or 0) / Decimal(100)
            done = minor.end()
        currencies = (before and after and before & after) or before or after or frozenset()
        yield Amount(value, currencies), (match.start() if before else match.start("number"), done)
