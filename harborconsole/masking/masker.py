"""Mask the texts and results of one conversation, and bring back the numbers that a request itself holds."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from guards.transcripts import Returned
from harborconsole.desk.models import DeskSettings
from harborconsole.masking import detection
from harborconsole.masking.detection import Span, digits_of
from harborconsole.masking.masks import holds_a_mask, mask_of, swapped, written_over

_SOME_DIGITS = re.compile(r"\d\D{0,3}\d\D{0,3}\d")
_INSIDE_A_KEY = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+")
# Fewer digits of a number than this give nothing away, and may be another number's.
_SHORTEST_EXCERPT = 5


@dataclass(kw_only=True)
class Masker:
    # The owner's own secret shapes.
    shapes: Sequence[str] = ()
    # The shapes of the insurer's record numbers, and the customer's account. Neither is a secret.
    record_shapes: Sequence[str] = ()
    account: str = ""
    # The masks that the conversation holds. Their numbers are masked wherever they come again, named or not.
    known: set[str] = field(default_factory=set)
    # The numbers that this masker has met, by their masks. They are never stored.
    met: dict[str, str] = field(default_factory=dict)

    def text(self, text: str, *, asked_for: bool = False) -> str:
        """`asked_for`: it answers a request for such a number, so a bare one is taken for that."""
        if not _SOME_DIGITS.search(text):
            return text
        characters, free = list(text), bytearray(b"\1") * len(text)
        for start, end in self._secrets(text, asked_for):
            if all(free[start:end]) and text[start:end] != self.account:
                characters[start:end] = written_over(text[start:end], self._mask(digits_of(text[start:end])))
                free[start:end] = bytes(end - start)
        return "".join(characters)

    def value(self, value: Any) -> Any:
        """Any JSON. A key counts as the words before its value."""
        return _rewritten(value, lambda text, name: self.text(f"{name}: {text}")[len(name) + 2 :])

    def excerpt(self, text: str) -> str:
        """For words about a text that has been masked, which may quote just a part of its number."""
        return self.text(swapped(text, {real: mask for mask, real in self.met.items()}, shortest=_SHORTEST_EXCERPT))

    def restored(self, value: Any) -> Any:
        """Any JSON, with the numbers that were met in place of their masks."""
        return _rewritten(value, lambda text, _: swapped(text, self.met, shortest=1) if holds_a_mask(text) else text)

    def _secrets(self, text: str, asked_for: bool) -> Iterator[Span]:
        """The surest first, since a span that overlaps an earlier one is passed over."""
        records = {place for span in detection.shaped(text, self.record_shapes) for place in range(*span)}

        def is_a_record(span: Span) -> bool:
            return {span[0], span[1] - 1} <= records or detection.is_called_a_record(text, span)

        for span in detection.checked(text):
            if not is_a_record(span) or mask_of(digits_of(text[slice(*span)])) in self.known:
                yield span
        yield from detection.shaped(text, self.shapes)
        yield from (span for span in self._known_numbers(text) if not is_a_record(span))
        yield from detection.named(text)
        yield from (span for span in detection.bare(text) if asked_for and not is_a_record(span))

    def _known_numbers(self, text: str) -> Iterator[Span]:
        lengths = set(map(len, self.known))
        for digits, span in detection.groupings(text, longest=max(lengths)) if lengths else ():
            if len(digits) in lengths and (mask := mask_of(digits)) in self.known:
                # Also where it stays, as a record's number: it may be masked elsewhere in the evidence.
                self.met[mask] = digits
                yield span

    def _mask(self, digits: str) -> str:
        self.met[mask := mask_of(digits)] = digits
        # A card's three-digit code would come again as an amount.
        if len(digits) >= detection.SHORTEST:
            self.known.add(mask)
        return mask


def masked(text: str) -> str:
    """For words outside any conversation, such as a note."""
    return Masker(shapes=DeskSettings.current().secret_shapes).text(text) if _SOME_DIGITS.search(text) else text


def _rewritten(value: Any, rewrite: Callable[[str, str], str], keys: tuple[str, ...] = ()) -> Any:
    """`rewrite` takes each text and whole number, and the words of the keys that it stands under."""
    if isinstance(value, dict):
        return {
            rewrite(str(key), ""): _rewritten(child, rewrite, (*keys[-1:], str(key))) for key, child in value.items()
        }
    if isinstance(value, list | tuple):
        return [_rewritten(child, rewrite, keys) for child in value]
    if isinstance(value, bool) or not isinstance(value, str | int):
        return value
    # A mask written straight into JSON text, over a number with no quotes, would leave it unreadable.
    if (inner := _encoded_in(value)) is not None and (changed := _rewritten(inner, rewrite, keys)) != inner:
        return json.dumps(changed, ensure_ascii=False)
    text = rewrite(str(value), _INSIDE_A_KEY.sub(" ", " ".join(keys)))
    return value if text == str(value) else text


def _encoded_in(value: str | int) -> Any:
    if isinstance(value, str) and value.lstrip("\ufeff \t\r\n").startswith(("{", "[", '"')):
        match Returned(value).values:
            case [dict() | list() as inner]:
                return inner
    return None
