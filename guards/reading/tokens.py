"""Turn normalised text into the model's input. Training and checking share this code."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from guards.english.addresses import addresses, file_names
from guards.english.references import Numbers
from guards.english.spans import Span, Text, blanked
from guards.english.text import sentences

QUESTION_TOKENS = 28
WINDOW_TOKENS = 128
_QUESTION_CHARACTERS = 400

# The model is told that a number or an address stands there, and never which. So it cannot learn a fixture or a
# format, and it runs faster.
_NUMBER, _ADDRESS = "α", "θ"
# Receipts spell states as awaiting_evidence, and assistants repeat that.
_UNDERSCORE = re.compile("_")
# A long run with no letter in it asserts nothing, and would cost a token for each character.
_WORDLESS = re.compile(r"[\W\d]{40,}")


@dataclass(frozen=True, slots=True)
class Window:
    """One model input. Its last tokens, before the closing separator, stand at `spans` of the reply."""

    ids: tuple[int, ...]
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

    def __call__(self, reply: str, question: str, numbers: Numbers) -> Iterator[Window]:
        """Whole sentences, as many as fit, so that time grows linearly with the reply."""
        asked = self._tokens(question[-_QUESTION_CHARACTERS:], numbers)[0][-QUESTION_TOKENS:]
        ids, spans = self._tokens(reply, numbers)
        starts = [start for start, _ in spans]
        boundaries = [0, *(bisect_left(starts, start) for start, _ in sentences(reply)), len(ids)]
        first = 0
        while first < len(ids):
            fitting = boundaries[bisect_left(boundaries, first + WINDOW_TOKENS + 1) - 1]
            last = fitting if fitting > first else first + WINDOW_TOKENS
            yield Window((self._opening, *asked, self._separator, *ids[first:last], self._separator), spans[first:last])
            # Only a reply's opening leans on the question.
            first, asked = last, asked if first == 0 else []

    def _tokens(self, text: str, numbers: Numbers) -> tuple[list[int], list[Span]]:
        masks = [(span, _ADDRESS) for _, span in addresses(text)]
        rest = blanked(text, [*(span for span, _ in masks), *(span for _, span in file_names(text))])
        masks += [(span, _NUMBER) for _, span in numbers.find(rest)]
        masked = Text.of(text).edited(sorted(masks)).sub(_UNDERSCORE, " ").sub(_WORDLESS, " ... ")
        # A closing space would be a token that stands past the end of the text.
        encoding = self._tokenizer.encode(masked.plain.rstrip(), add_special_tokens=False)
        return encoding.ids, [masked.original(span) for span in encoding.offsets]
