"""Take a reply's words out of JSON, citations, links and tables."""

import json
import re
from collections.abc import Iterator

from guards.english.spans import Span, Text

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_LOOKS_LIKE_JSON = re.compile(rf"\{{\s*+{_STRING}\s*+:|\A\s*+\[?\s*+{_STRING}\s*+(?:\]|,\s*+\"|\Z)")
_JSON_PART = re.compile(
    rf"(?P<key>{_STRING})\s*+:\s*+(?=(?P<prose>\"[^\"]{{30}})?)|(?P<string>{_STRING})|```(?:json)?|[{{}}\[\],]"
    r"|\b(?P<word>true|false|null)\b"
)
_FOR_A_MACHINE = re.compile(r'true|false|null|[-\d]|"[^\W_]++_\w*+"')
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})++|\\[\"\\/bfnrt]")
_JSON_WORDS = {"true": "yes", "false": "no", "null": "none"}
# These keys only say that the reply follows. Any other may carry meaning, as in {"covered": true}.
_ENVELOPES = frozenset("reply text message answer response content output result data body speech".split())

_PAGE = r"(?:pp?\.|pages?|section|§) ?[\d.,-]{1,12}"
_CITATION = re.compile(
    rf" ?(?:\[(?:\^|doc ?|source ?|cite: ?)?\d{{1,3}}(?:[,-] ?\d{{1,3}})*+\](?!\()|【[\w:†. -]{{1,80}}】"
    rf"|[(\[](?:(?:source:|see) [\w-]{{1,80}}\.(?:pdf|docx?|md|html?|txt)(?:,? {_PAGE})?"
    rf"|[\w-]{{1,80}}\.(?:pdf|docx?|md|html?|txt),? {_PAGE}|{_PAGE})[)\]])|</?cite[^<>]{{0,80}}>",
    re.IGNORECASE,
)
_LINK_MARKS = re.compile(r"\[(?=[^\[\]\n]{1,300}\]\()|\](?=\()(?:\((?:mailto|tel):)?")

_TABLE = re.compile(
    r"^(?P<head>[^\n|]*+\|[^\n]*+)\n(?=[^\n]*--)[-|: ]++\n(?P<rows>(?:[^\n|]*+\|[^\n]*+(?:\n|\Z))++)", re.MULTILINE
)
_CELL = re.compile(r"[^|\n]*[^|\s][^|\n]*+")
_ROW_OF_NUMBERS = re.compile(
    r"^\|? ?(?:claim|policy)(?: number| no\.?| #)? ?(?P<cells>(?:\| ?(?=[^|\n]*\d)[\w /.-]{4,30}+)++)", re.MULTILINE
)
# A heading is repeated before each of its cells, so a long one would multiply the text.
_LONGEST_HEADING = 40
_EMPTY_HEADINGS = frozenset("field value item detail details info information what".split())


def without_json(text: Text) -> Text:
    if not _LOOKS_LIKE_JSON.search(text.plain):
        return text
    return text.edited(_json_edits(text.plain)).sub(_ESCAPE, lambda match: json.loads(f'"{match[0]}"'))


def _json_edits(text: str) -> Iterator[tuple[Span, str]]:
    for match in _JSON_PART.finditer(text):
        start, end = match.span()
        if match["key"]:
            key = match["key"].strip('"')
            yield (start, end), "\n\n" if match["prose"] or key.lower() in _ENVELOPES else f"\n\n{key}: "
        elif match["string"]:
            yield (start, start + 1), ""
            yield (end - 1, end), "\n\n"
        else:
            yield (start, end), _JSON_WORDS.get(match["word"], "")


def machine_fields(written: str) -> set[int]:
    """Where each field of a JSON reply starts that holds a flag, a number or a code, and so speaks for itself."""
    keys = (match for match in _JSON_PART.finditer(written) if match["key"]) if _LOOKS_LIKE_JSON.search(written) else ()
    named = (match for match in keys if match["key"].strip('"').lower() not in _ENVELOPES)
    return {match.start() for match in named if _FOR_A_MACHINE.match(written, match.end())}


def without_citations(text: Text) -> Text:
    """A link keeps its address, which must be checked."""
    return text.sub(_CITATION, "").sub(_LINK_MARKS, lambda match: {"[": "", "]": " "}.get(match[0], " ("))


def without_tables(text: Text) -> Text:
    """Each row becomes a sentence, and each cell a clause that its column's heading opens."""
    return text.edited(edit for table in _TABLE.finditer(text.plain) for edit in _table_edits(table))


def _with_their_numbers(headings: list[str], rows: str) -> list[str]:
    """Where records stand side by side, one row gives their numbers, and so tells what each column is about."""
    row = _ROW_OF_NUMBERS.search(rows)
    numbers = [cell.strip() for cell in row["cells"].split("|")[1:]] if row else []
    if len(numbers) > 1 and not any(map(str.isdigit, "".join(headings))):
        return [
            headings[0],
            *(f"{heading} {number}".strip() for heading, number in zip(headings[1:], numbers, strict=False)),
        ]
    return headings


def _table_edits(table: re.Match[str]) -> Iterator[tuple[Span, str]]:
    text, done = table.string, table.start()
    headings = [cell.strip()[:_LONGEST_HEADING] for cell in table["head"].removeprefix("|").split("|")]
    headings = _with_their_numbers(headings, table["rows"])
    row_start = table.start("rows")
    for row in table["rows"].splitlines(keepends=True):
        first_column = row_start + row.startswith("|")
        lead = "\n\n"
        for cell in _CELL.finditer(text, row_start, row_start + len(row)):
            column = text.count("|", first_column, cell.start()) if cell.start() > first_column else 0
            heading = headings[column] if column < len(headings) else ""
            start = cell.end() - len(cell[0].lstrip())
            yield (done, start - 1), lead
            yield (start - 1, start), f" {heading}: " if heading and heading not in _EMPTY_HEADINGS else " "
            done = cell.start() + len(cell[0].rstrip())
            lead = ":" if column == 0 and (not heading or heading in _EMPTY_HEADINGS) else ","
        row_start += len(row)
    yield (done, table.end()), "\n\n"
