"""A number in a workbook, with those parts of its format that change what it means."""

import re
from decimal import Decimal

# ECMA-376 part 1, 18.8.31: quoted and escaped text, a currency, colours and padding, an exponent, or any other sign.
_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|\[[^\]]*\]|[_*].|E[+-]0+|\.[0#?]+|(?P<digit>[0#?]|General|@)|(?P<end>;)|,|(?P<sign>.)",
    re.IGNORECASE,
)


def as_shown(number: float, number_format: str) -> str:
    """Leading zeros, fixed text, a currency and a percent sign are kept. Rounding and thousands marks are not."""
    # The texts before, between and after the places for digits.
    texts, places, scale = [""], list[str](), 1
    for part in _PART.finditer(number_format):
        if part["end"]:
            break
        if part["digit"]:
            places.append(part["digit"])
            texts.append("")
        else:
            texts[-1] += part["quoted"] or part["escaped"] or part["currency"] or part["sign"] or ""
            scale *= 100 if part["sign"] == "%" else 1
    # A spreadsheet shows 15 digits, and what a sum leaves beyond them is noise.
    whole, point, fraction = f"{(Decimal(f'{abs(number):.15g}') * scale).normalize():f}".partition(".")
    digits = list(whole.zfill(places.count("0")))
    shown = ""
    for between in reversed(texts[1:-1]):
        if len(digits) > 1:
            shown = between + digits.pop() + shown
    before, after = (texts[0], texts[-1]) if places else ("", "")
    return f"{'-' if number < 0 else ''}{before}{''.join(digits)}{shown}{point}{fraction}{after}".strip()
