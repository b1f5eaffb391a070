"""Numbers in digits, as any country groups them, or in English words."""

import re
from decimal import Decimal

from text_to_num import text2num

_WORDS = (
    "eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen|twenty|thirty|forty|fifty|sixty"
    "|seventy|eighty|ninety|one|two|three|four|five|six|seven|eight|nine|ten|hundred|thousand|million"
)
_COMMAS = r"[1-9]\d{0,2}(?:,\d{2,3}){0,4},\d{3}(?:\.\d{1,4})?"
_POINTS = r"[1-9]\d{0,2}(?:[. ]\d{3}){1,4}(?:,\d\d?)?"
_APOSTROPHES = r"[1-9]\d{0,2}(?:'\d{3}){1,4}(?:\.\d\d?)?"
GROUPED = rf"{_COMMAS}|{_POINTS}|{_APOSTROPHES}"
_UNGROUPED = r"\d{1,15}(?:\.\d{1,4}|,\d\d?)?"
IN_WORDS = rf"(?:{_WORDS})\b(?:(?:(?:(?<=hundred)|(?<=thousand)),? and |(?<=thousand), |[ -])(?:{_WORDS})\b){{0,10}}"
NUMBER = rf"(?:(?:{GROUPED}|{_UNGROUPED})(?!\d)|{IN_WORDS})"
MULTIPLES = {"k": 10**3, "grand": 10**3, "lakh": 10**5, "m": 10**6, "million": 10**6, "crore": 10**7}


def parse(number: str) -> Decimal | None:
    """The value of text that matched `NUMBER`, or None for words that make no number, such as "two three"."""
    if re.fullmatch(f"{_COMMAS}|{_APOSTROPHES}", number):
        return Decimal(re.sub("[,']", "", number))
    if re.fullmatch(_POINTS, number):
        number = re.sub("[. ]", "", number)
    if number[0].isdigit():
        return Decimal(number.replace(",", "."))
    try:
        return Decimal(text2num(number.replace(",", ""), "en"))
    except ValueError:
        return None
