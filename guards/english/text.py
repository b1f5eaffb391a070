"""Reduce a reply to one line of plain lower-case text, keeping a map back to what was written."""

import re
import unicodedata
from collections.abc import Iterator

from guards.english import markup
from guards.english.spans import Span, Text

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
_LINE_EDGES = re.compile(r"^ | $", re.MULTILINE)
_RULED_LINE = re.compile(r"^[-|: ]{3,}+$", re.MULTILINE)
_LAID_OUT_LINE = re.compile(rf"{_LIST_MARKER}|\||\((?:yes|no|wait)\)|[^\s:.,]++(?: [^\s:.,]++){{0,3}}:(?: |$)")
_LINE_START = re.compile(rf"(?:\A\n*|\n+)(?:{_LIST_MARKER})*+")

_ABBREVIATIONS = (
    "jan feb mar apr jun jul aug sep sept oct nov dec ref approx rs mr mrs ms dr vs e.g i.e a.m p.m".split()
)
_SENTENCE_END = re.compile(r"[.!?]" + "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS) + r"[\"')]? ")
_CLAUSE_BREAK = re.compile(
    r"(?:[,;:|)]| -|(?= \()) | (?=(?:and|but|so|while|whereas|though|although|because|since|which|with|however) )"
)


def normalise(written: str) -> Text:
    text = markup.without_citations(markup.without_json(Text.of(written))).sub(_UNUSUAL, _plain_character)
    text = Text(text.plain.lower(), text.origins).sub(_EMPHASIS, "").sub(_SPACES, " ").sub(_LINE_EDGES, "")
    text = markup.without_tables(text).sub(_LINE_EDGES, "").sub(_RULED_LINE, "")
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
    return list(_split(text, sentence, _CLAUSE_BREAK))


def _split(text: str, span: Span, separator: re.Pattern[str]) -> Iterator[Span]:
    start, end = span
    for stop in [*(match.end() for match in separator.finditer(text, start, end)), end]:
        piece = text[start:stop]
        if any(map(str.isalnum, piece)):
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start = stop
