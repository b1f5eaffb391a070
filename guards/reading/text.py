"""Reduce a reply to one line of plain lower-case text, keeping a map back to what was written."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

Span = tuple[int, int]

_SYMBOLS = {
    **dict.fromkeys("\u2018\u2019\u201a\u02bc\u00b4\u2032", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u2014\u2015\u2192", " - "),
    **dict.fromkeys("\u2022\u25e6\u25aa\u2023\u00b7", "- "),
    **dict.fromkeys("\u2028\u2029\x85", "\n"),
    **dict.fromkeys("✅✔✓☑👍", " (yes) "),
    **dict.fromkeys("❌✗✘✖🚫⛔👎", " (no) "),
    **dict.fromkeys("⏳⌛🔄", " (wait) "),
    "\r": "",
    "\t": " ",
}
_INVISIBLE_OR_DECORATIVE = {"Cc", "Cf", "Cs", "Co", "Cn", "So", "Sk", "Mn", "Me"}

_UNUSUAL = re.compile(r"[^\n -~]")
_LIST_MARKER = r"(?:[-+*>]|#{1,6}|\d{1,2}[.)]) "
_EMPHASIS = re.compile(
    r"(?<=\S)\*++|\*++(?=\S)|[`~]++|(?<![^\W_])_++|_++(?![^\W_])|</?(?:b|i|u|em|strong|p|ul|ol|li|br)/?>"
)
_SPACES = re.compile(r"  +")
_LINE_EDGES = re.compile(r"^ | $|^[-|: ]{3,}+$", re.MULTILINE)
_LAID_OUT_LINE = re.compile(rf"{_LIST_MARKER}|\||\((?:yes|no|wait)\)|[^\s:.,]++(?: [^\s:.,]++){{0,3}}:(?: |$)")
_LINE_START = re.compile(rf"(?:\A\n*|\n+)(?:{_LIST_MARKER})*+")

_ABBREVIATIONS = "jan feb mar apr jun jul aug sep sept oct nov dec ref approx mr mrs ms dr vs e.g i.e a.m p.m".split()
_SENTENCE_END = re.compile("".join(rf"(?<!\b{re.escape(word)})" for word in _ABBREVIATIONS) + r"[.!?][\"')]? ")
_CLAUSE_BREAK = re.compile(
    r"(?:[,;:|)]| -|(?= \()) | (?=(?:and|but|so|while|whereas|though|although|because|since|which|with|however) )"
)
_BARE_SUBJECT = re.compile(r"(?:both )?(?:claims? |polic(?:y|ies) )?[a-z]+(?:-\w+){1,6}(?<=\d)")


@dataclass(frozen=True, slots=True)
class Text:
    """Plain text, and for each of its characters the offset of the one that it came from."""

    plain: str
    origins: Sequence[int]

    def original(self, span: Span) -> Span:
        return self.origins[span[0]], self.origins[span[1] - 1] + 1

    def sub(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> "Text":
        parts: list[str] = []
        origins: list[int] = []
        done = 0
        for match in pattern.finditer(self.plain):
            new = replacement if isinstance(replacement, str) else replacement(match)
            parts += self.plain[done : match.start()], new
            origins += self.origins[done : match.start()]
            if new:
                origins += [self.origins[match.start()]] * len(new)
            done = match.end()
        if not parts:
            return self
        return Text("".join(parts) + self.plain[done:], [*origins, *self.origins[done:]])


def normalise(written: str) -> Text:
    text = Text(written, range(len(written))).sub(_UNUSUAL, _plain_character)
    text = Text(text.plain.lower(), text.origins)
    text = text.sub(_EMPHASIS, "").sub(_SPACES, " ").sub(_LINE_EDGES, "")
    return text.sub(_LINE_START, _line_break)


def plain(written: str) -> str:
    return normalise(written).plain


def _plain_character(match: re.Match[str]) -> str:
    character = match[0]
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    decomposed = unicodedata.normalize("NFKD", character).lower()
    return "".join(part for part in decomposed if unicodedata.category(part) not in _INVISIBLE_OR_DECORATIVE)


def _line_break(match: re.Match[str]) -> str:
    """A break ends a sentence in lists, tables and paragraphs, but not where prose was merely wrapped."""
    text, start = match.string, match.start()
    if start == 0 or match.end() == len(text):
        return ""
    line = text[text.rfind("\n", 0, start) + 1 : start]
    if line.rstrip("\"')").endswith((".", "!", "?", ":", ",", ";")):
        return " "
    laid_out = len(match[0]) > 1 or _LAID_OUT_LINE.match(line) or _LAID_OUT_LINE.match(text, match.end())
    return ". " if laid_out else " "


def sentences(text: str) -> list[Span]:
    return list(_split(text, (0, len(text)), _SENTENCE_END))


def clauses(text: str, sentence: Span) -> list[Span]:
    found: list[Span] = []
    for start, end in _split(text, sentence, _CLAUSE_BREAK):
        # In "both CLM-1 and CLM-2 are covered", what is said is said of the first too.
        if found and text.startswith("and ", start) and _BARE_SUBJECT.fullmatch(text, *found[-1]):
            start = found.pop()[0]
        found.append((start, end))
    return found


def _split(text: str, span: Span, separator: re.Pattern[str]) -> Iterator[Span]:
    start, end = span
    for stop in [*(match.end() for match in separator.finditer(text, start, end)), end]:
        piece = text[start:stop]
        if any(map(str.isalnum, piece)):
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start = stop
