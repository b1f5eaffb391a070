"""The numbers of claims, policies and telephones, in any format, spaced or spoken. No prefix means anything here."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from guards.english.spans import Span, blanked

# Anything shorter is as likely to be a count, a year or an amount.
_SHORTEST_KNOWN, _SHORTEST_SHAPE, _SHORTEST_ENDING, _SHORTEST_TELEPHONE = 3, 5, 4, 7
_LONGEST = 80

_DIGITS = dict(zip("zero one two three four five six seven eight nine".split(), "0123456789", strict=True))
_DIGITS["oh"] = "0"
_REPEATS = {"double": 2, "triple": 3}
_SPOKEN_MARKS = ("dash", "hyphen", "slash", "dot")
_SPOKEN_DIGIT = rf"(?:(?:double|triple) )?(?:{'|'.join(_DIGITS)})"
_ATOM = re.compile(rf"\b{_SPOKEN_DIGIT}\b|\d+|[a-z]+")
_GAP = re.compile(r"[-./_#, ()\u2026]{0,3}")
_STARTS_INSIDE = re.compile(r"(?:[a-z0-9$£€₹¥]|[a-z0-9][-/_]|\d[.,])$")
_GOES_ON = re.compile(rf"[a-z0-9]|[-/_][a-z]{{0,4}}\d|[.,]\d|(?<=[a-z])[ -]{_SPOKEN_DIGIT}\b")

_EDGE, _END = r"(?<![\w$£€₹¥])(?<!\d[.,:])(?<![a-z0-9][-/])", r"(?![\w%]|[.,:]\d)"
_JOINED = re.compile(
    rf"{_EDGE}(?=[a-z0-9/_-]{{0,40}}\d)[a-z0-9]{{1,40}}+(?:(?:[-/_]|\.(?=\d{{3}}))[a-z0-9]{{1,40}}+){{0,7}}+{_END}"
)
_SPACED = re.compile(
    rf"{_EDGE}(?:\+\d{{1,3}}[ .-]?(?:\(0\) ?)?|1[ .-])?(?:\(\d{{2,5}}\) ?|\d{{1,5}}[ .-])"
    rf"\d{{2,6}}(?:[ .-]\d{{2,6}}){{0,3}}{_END}"
)
_NEXT_SPOKEN = rf"(?:(?:,? (?:dash|hyphen),?)?[ ,.-]{{1,3}}(?:{_SPOKEN_DIGIT}|eight hundred))"
_SPOKEN = re.compile(
    rf"(?P<letters>(?<![\w'])(?:[a-z][ ,.-]{{1,2}}){{2,5}})?\b{_SPOKEN_DIGIT}"
    rf"{_NEXT_SPOKEN}{{3,30}}(?(letters)|{_NEXT_SPOKEN})\b"
)
_LAST_DIGITS = re.compile(r"\b(?:ending|ends)(?: in| with)? (?P<digits>(?!20[2-4]\d\b)\d{4,6})\b")
# Dates, times, ranges and measures, which the other parsers take.
_NO_REFERENCE = re.compile(
    r"(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?:[t ]\d\d)?|[0-2]?\dh[0-5]\d"
    r"|\d\d?[-/.](?:\d\d?|[a-z]{3,9})[-/.](?:\d\d|\d{4})"
    r"|(?:19|20)\d\d(?:[-/ ](?:19|20)?\d\d)?|[1-9]\d{0,2}(?:[ .]\d{3})+|\d+\.\d\d?|\d{1,3}[-/ ]\d{1,3}"
    r"|(?:\d{1,4}(?:[ap]m)?-)?\d+(?:st|nd|rd|th|[ap]m|k|km|cc|kg|s|mph|mb|ft|(?:[-/][a-z]{2,})+)"
    r"|(?:usd|gbp|eur|inr|cad|aud|nzd|chf|rs)\d+|\d+(?:usd|gbp|eur|inr|cad|aud|nzd|chf)"
)


@dataclass(frozen=True, slots=True)
class Reference:
    """`code` is a number's letters and digits alone. `kind` is what its shape says that it numbers, if anything."""

    code: str
    kind: str = field(default="", compare=False)

    @property
    def may_be_a_quantity(self) -> bool:
        return self.code.isdecimal() and len(self.code) < _SHORTEST_TELEPHONE

    def fits(self, known: "Reference") -> bool:
        """A number may be given by its end, and a telephone number with or without its dialling codes."""
        if self.code == known.code:
            return True
        if len(self.code) >= _SHORTEST_ENDING and known.code.endswith(self.code):
            return True
        return _is_one_telephone(self.code, known.code)


def _is_one_telephone(one: str, other: str) -> bool:
    if not (one + other).isdigit() or len(one) < _SHORTEST_TELEPHONE:
        return False
    if one[-_SHORTEST_TELEPHONE:] != other[-_SHORTEST_TELEPHONE:]:
        return False
    # Imported here, since its tables are large and few checks come this far.
    from phonenumbers import MatchType, is_number_match

    return any(
        is_number_match(f"+{international}", national) >= MatchType.NSN_MATCH
        for international, national in ((one, other), (other, one))
    )


def code_of(number: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", number))).upper()


@lru_cache(maxsize=16_384)
def shape_of(number: str) -> str:
    """As a profile writes it: `#` is a digit and `@` a letter."""
    return "".join("#" if one.isdigit() else "@" if one.isalpha() else one for one in number)


@lru_cache(maxsize=1024)
def _pattern(shape: str) -> re.Pattern[str]:
    signs = {"#": r"\d", "@": "[a-z]", "-": "[- ]", " ": "[- ]"}
    return re.compile(_EDGE + "".join(signs.get(one) or re.escape(one) for one in shape.lower()) + _END)


@dataclass(frozen=True)
class Numbers:
    """What is known of numbers before a text is read: the kind of each known code, and of each shape."""

    kinds: Mapping[str, str] = field(default_factory=dict)
    shapes: Mapping[str, str] = field(default_factory=dict)

    def find(self, text: str) -> list[tuple[Reference, Span]]:
        known = list(self.known(text))
        return sorted([*known, *self.unknown(blanked(text, (span for _, span in known)))], key=lambda one: one[1])

    def unknown(self, text: str) -> list[tuple[Reference, Span]]:
        """What looks like a number, in text from which the known ones are gone."""
        found: list[tuple[Reference, Span]] = []
        for parser in (self._shaped, _spoken, _spaced, _joined, _last_digits):
            taken = list(parser(text))
            found += taken
            text = blanked(text, (span for _, span in taken))
        return found

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.kinds)

    def _opens_a_code(self, start: str) -> bool:
        place = bisect_left(self._in_order, start)
        return 0 < len(start) <= _LONGEST and place < len(self._in_order) and self._in_order[place].startswith(start)

    def known(self, text: str) -> Iterator[tuple[Reference, Span]]:
        """The known numbers, however they are spaced, cased or spoken."""
        atoms = [(_said(match[0]), *match.span()) for match in _ATOM.finditer(text)] if self.kinds else []
        done = 0
        for first, (said, start, _) in enumerate(atoms):
            if start < done or not self._opens_a_code(said) or _STARTS_INSIDE.search(text, max(0, start - 2), start):
                continue
            for code, end in reversed(list(self._spellings(text, atoms[first : first + _LONGEST]))):
                if code in self.kinds and len(code) >= _SHORTEST_KNOWN and not _GOES_ON.match(text, end):
                    done = end
                    yield Reference(code, self.kinds[code]), (start, end)
                    break

    def _spellings(self, text: str, atoms: Iterable[tuple[str, int, int]]) -> Iterator[tuple[str, int]]:
        """Each start of a known code that the atoms spell, with where it ends."""
        code, last_end = "", None
        for said, start, end in atoms:
            code += said
            if not self._opens_a_code(code) or (last_end and not _GAP.fullmatch(text, last_end, start)):
                return
            last_end = end
            if said:
                yield code, end

    def _shaped(self, text: str) -> Iterator[tuple[Reference, Span]]:
        for shape, kind in sorted(self.shapes.items(), key=lambda one: -len(one[0])):
            matches = list(_pattern(shape).finditer(text)) if len(shape) >= _SHORTEST_SHAPE and "#" in shape else []
            yield from ((Reference(code_of(match[0]), kind), match.span()) for match in matches)
            text = blanked(text, (match.span() for match in matches))


def _said(atom: str) -> str:
    times, _, word = atom.rpartition(" ")
    return "" if word in _SPOKEN_MARKS else _DIGITS.get(word, word.upper()) * _REPEATS.get(times, 1)


def _spoken(text: str) -> Iterator[tuple[Reference, Span]]:
    for match in _SPOKEN.finditer(text):
        atoms = _ATOM.findall(match[0].replace("hundred", "double zero"))
        yield Reference("".join(map(_said, atoms))), match.span()


def _spaced(text: str) -> Iterator[tuple[Reference, Span]]:
    for match in _SPACED.finditer(text):
        code = code_of(match[0].replace("(0)", ""))
        if len(code) >= _SHORTEST_TELEPHONE and not _NO_REFERENCE.fullmatch(match[0]):
            yield Reference(code), match.span()


def _joined(text: str) -> Iterator[tuple[Reference, Span]]:
    for match in _JOINED.finditer(text):
        code = code_of(match[0])
        digits = sum(map(str.isdigit, code))
        is_long = len(code) >= _SHORTEST_SHAPE and (digits >= _SHORTEST_ENDING or match[0].count("-") > 1)
        if is_long and not _NO_REFERENCE.fullmatch(match[0]):
            yield Reference(code), match.span()


def _last_digits(text: str) -> Iterator[tuple[Reference, Span]]:
    return ((Reference(match["digits"]), match.span("digits")) for match in _LAST_DIGITS.finditer(text))
