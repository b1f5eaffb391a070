"""Numbers in digits or in English words."""

from decimal import Decimal

from text_to_num import text2num

_WORDS = (
    "eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen|twenty|thirty|forty|fifty|sixty"
    "|seventy|eighty|ninety|one|two|three|four|five|six|seven|eight|nine|ten|hundred|thousand|million"
)
NUMBER = (
    rf"(?:(?:\d{{1,3}}(?:,\d{{3}}){{1,5}}|\d{{1,15}})(?:\.\d{{1,4}})?(?!\d)|(?:{_WORDS})\b(?:(?: and |"
    rf"[ -])(?:{_WORDS})\b){{0,10}})"
)


def parse(number: str) -> Decimal | None:
    """The value of text that matched `NUMBER`, or None for words that make no number, such as "two three"."""
    if number[0].isdigit():
        return Decimal(number.replace(",", ""))
    try:
        return Decimal(text2num(number, "en"))
    except ValueError:
        return None
