"""File names, and web and e-mail addresses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from guards.english.spans import Span

_FILE_TYPES = r"(?:jpe?g|png|hei[cf]|webp|gif|tiff?|pdf|docx?|xlsx?|mp4|mov|zip|txt)\b"
_FILE_NAME = re.compile(rf"(?<![\w-])[\w-]{{1,200}}+\.{_FILE_TYPES}")
_HOST = r"(?:[a-z0-9][a-z0-9-]{0,62}+\.){1,6}"
# With no scheme, only these endings tell a host from two sentences that lack a space between them.
_ENDINGS = "com|net|org|gov|edu|info|biz|io|co|uk|ie|au|nz|ca|in|za|sg|de|fr|nl|eu|app|insure|example|test|invalid"
_ADDRESS = re.compile(
    rf"(?<![\w.@/+-])(?:[\w.+-]{{1,64}}+@{_HOST}[a-z]{{2,24}}"
    rf"|(?:(?:https?://|www\.){_HOST}[a-z]{{2,24}}|{_HOST}(?:{_ENDINGS}))\b(?:[/?:][^\s\"'<>()\[\]]{{0,500}}[\w=])?)"
)


@dataclass(frozen=True, slots=True)
class FileName:
    name: str

    def fits(self, known: "FileName") -> bool:
        return known.name.endswith(self.name)


@dataclass(frozen=True, slots=True)
class Address:
    """A web address with no scheme, or an e-mail address."""

    text: str

    def fits(self, known: "Address") -> bool:
        """A site may be named by the start of one of its pages."""
        return known.text == self.text or known.text.startswith((f"{self.text}/", f"{self.text}?"))


def addresses(text: str) -> Iterator[tuple[Address, Span]]:
    for match in _ADDRESS.finditer(text):
        yield Address(re.sub(r"^(?:https?://)?(?:www\.)?", "", match[0])), match.span()


def file_names(text: str) -> Iterator[tuple[FileName, Span]]:
    return ((FileName(match[0]), match.span()) for match in _FILE_NAME.finditer(text))
