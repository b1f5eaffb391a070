"""Text that remembers where each of its characters was written."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Text:
    """Plain text, and for each of its characters the offset of the one that it came from."""

    plain: str
    origins: Sequence[int]

    @classmethod
    def of(cls, written: str) -> "Text":
        return cls(written, range(len(written)))

    def original(self, span: Span) -> Span:
        return self.origins[span[0]], self.origins[span[1] - 1] + 1

    def sub(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> "Text":
        return self.edited(
            (match.span(), replacement if isinstance(replacement, str) else replacement(match))
            for match in pattern.finditer(self.plain)
        )

    def edited(self, edits: Iterable[tuple[Span, str]]) -> "Text":
        """Replace spans, which must be in order. New text comes from the place where its span starts."""
        parts: list[str] = []
        origins: list[int] = []
        done = 0
        for (start, end), new in edits:
            parts += self.plain[done:start], new
            origins += self.origins[done:start]
            if new:
                origins += [self.origins[min(start, len(self.plain) - 1)]] * len(new)
            done = end
        if not parts:
            return self
        return Text("".join(parts) + self.plain[done:], [*origins, *self.origins[done:]])


def blanked(text: str, spans: Iterable[Span]) -> str:
    """Hide what one parser took, so that the digits of a reference are not read again as a date."""
    parts, done = list[str](), 0
    for start, end in sorted(spans):
        parts += text[done:start], "\0" * (end - max(start, done))
        done = max(end, done)
    return "".join(parts) + text[done:]
