"""Numbers as spreadsheets spell them. Each function raises ValueError where a cell could be misread."""

import re
from contextlib import suppress

from guards.records import as_amount

# One comma or point may mark decimals, so "1,041" is refused.
_WHOLE_NUMBER = re.compile(r"(\d{1,19}|\d{1,3}(?:(?:[, ]\d{3}){2,6}| \d{3}))(?:[.,]00?)?")
# As accountants write it.
_NEGATIVE = re.compile(r"\(.*\)|.*\d ?-")
_POINT_AND_THREE_DIGITS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])")
_LETTERS_AFTER_A_DIGIT = re.compile(r"(?<=\d)[^\W\d]+")


def whole_number(text: str) -> int:
    if whole := _WHOLE_NUMBER.fullmatch(text):
        return int(re.sub(r"\D", "", whole[1]))
    raise ValueError(f"“{text}” is not plainly a whole number. Write it in digits alone, as in 1041.")


def amount(text: str) -> str:
    """An amount is stored as it is written, and the guard reads it from that."""
    if _NEGATIVE.fullmatch(text):
        raise ValueError(f"“{text}” is a negative amount.")
    if doubtful := _POINT_AND_THREE_DIGITS.search(text):
        raise ValueError(
            f"The point in “{text}” may mark thousands or decimals. "
            f"Write {doubtful[0].replace('.', '')} or {doubtful[0]}0."
        )
    if _has_stray_letters(text):
        raise ValueError(f"“{text}” has letters in its number.")
    return text


def _has_stray_letters(text: str) -> bool:
    """The letters of 500EUR and 5k change the amount. Those of 5OO would be passed over."""
    bare = _LETTERS_AFTER_A_DIGIT.sub("", text)
    with suppress(ValueError):
        return bare != text and as_amount(bare) == as_amount(text)
    return False
