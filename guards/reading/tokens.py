"""Turn normalised text into the model's input. Training and checking share this code."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from guards.reading.text import Span, Text, sentences
from guards.reading.values import REFERENCE

QUESTION_TOKENS = 28
WINDOW_TOKENS = 128

# The model is told what kind of reference stands there and never its digits: it cannot learn a fixture, and it runs
# faster.
_KIND_OF_PREFIX = {
    "clm": "α",
    "hc-dec": "β",
    "hc-fd": "γ",
    "hc-cli": "δ",
    "hc-cq": "ε",
    "hc-ct": "ε",
    "hc-ciq": "ε",
    "hc-st": "θ",
    "hc": "π",
}
# Receipts spell states as awaiting_evidence, and assistants repeat that.
_UNDERSCORE = re.compile("_")


@dataclass(frozen=True, slots=True)
class Window:
    """One model input. Its last tokens, before the closing separator, stand at `spans` of the reply."""

    ids: list[int]
    spans: list[Span]

    @property
    def reply(self) -> slice:
        return slice(len(self.ids) - len(self.spans) - 1, len(self.ids) - 1)


class Windows:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._opening, self._separator = self._tokenizer.encode("").ids

    def __call__(self, reply: str, question: str) -> Iterator[Window]:
        """Whole sentences, as many as fit, so that time grows linearly with the reply."""
        asked = self._tokens(question[-400:])[0][-QUESTION_TOKENS:]
        ids, spans = self._tokens(reply)
        starts = [start for start, _ in spans]
        boundaries = [0, *(bisect_left(starts, start) for start, _ in sentences(reply)), len(ids)]
        first = 0
        while first < len(ids):
            fitting = boundaries[bisect_left(boundaries, first + WINDOW_TOKENS + 1) - 1]
            last = fitting if fitting > first else first + WINDOW_TOKENS
            yield Window([self._opening, *asked, self._separator, *ids[first:last], self._separator], spans[first:last])
            first = last

    def _tokens(self, text: str) -> tuple[list[int], list[Span]]:
        masked = Text(text, range(len(text))).sub(REFERENCE, _kind).sub(_UNDERSCORE, " ")
        # A closing space would be a token that stands past the end of the text.
        encoding = self._tokenizer.encode(masked.plain.rstrip(), add_special_tokens=False)
        return encoding.ids, [masked.original(span) for span in encoding.offsets]


def _kind(match: re.Match[str]) -> str:
    return next((kind for prefix, kind in _KIND_OF_PREFIX.items() if match[0].startswith(prefix)), "θ")
