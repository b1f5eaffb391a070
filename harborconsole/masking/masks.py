"""A number's mask, and the swap between the two.

A mask has a subscript digit in place of each hidden one. So it is as long as its number, it is never taken for a real
one here, and the guard still reads it as a number: equal where the real ones are equal.
"""

import re
from collections.abc import Mapping

from django.utils.crypto import salted_hmac

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_HIDDEN = re.compile("[₀-₉]")
_GROUP = re.compile(r"[\d₀-₉]+")
# A reply may name a card or an account by its end, so a long number keeps that.
_KEPT, _SHORTEST_WITH_AN_END = 4, 8
# Room for a bank's letters inside an IBAN.
_WIDEST_GAP = 6


def mask_of(digits: str) -> str:
    kept = digits[-_KEPT:] if len(digits) >= _SHORTEST_WITH_AN_END else ""
    keyed = int.from_bytes(salted_hmac("harborconsole.masking", digits, algorithm="sha512").digest())
    hidden = len(digits) - len(kept)
    return f"{keyed % 10**hidden:0{hidden}}".translate(_LOWERED) + kept


def holds_a_mask(text: str) -> bool:
    return bool(_HIDDEN.search(text))


def without_masks(text: str) -> str:
    return _HIDDEN.sub(" ", text)


def written_over(text: str, digits: str) -> str:
    """The text, with these in the places of its own digits."""
    source = iter(digits)
    return _GROUP.sub(lambda group: "".join(next(source) for _ in group[0]), text)


def swapped(text: str, swaps: Mapping[str, str], *, shortest: int) -> str:
    """Where groups of digits spell a key, or `shortest` or more of its digits, the value's digits stand instead."""
    groups, pieces, done = list(_GROUP.finditer(text)), list[str](), 0
    for first, opening in enumerate(groups):
        if opening.start() < done:
            continue
        spelled, end = "", opening.start()
        for group in (groups[index] for index in range(first, len(groups))):
            if group.start() - end > _WIDEST_GAP or not any(spelled + group[0] in key for key in swaps):
                break
            spelled, end = spelled + group[0], group.end()
        if spelled in swaps or len(spelled) >= shortest:
            key = spelled if spelled in swaps else next(key for key in swaps if spelled in key)
            instead = swaps[key][key.index(spelled) :][: len(spelled)]
            pieces += text[done : opening.start()], written_over(text[opening.start() : end], instead)
            done = end
    return "".join(pieces) + text[done:]
