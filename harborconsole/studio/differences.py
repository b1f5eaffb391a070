"""What differs between two versions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from guards.authoring import CONTRACTS, MEANINGS
from harborconsole.studio.models import Version

_LINES_AROUND = 4


@dataclass(frozen=True, slots=True)
class Difference:
    title: str
    before: str
    after: str
    # A list is compared line by line, and a template word by word.
    by_line: bool = True

    def runs(self) -> Iterator[tuple[str, str, str]]:
        """Of (kept, removed, added) text."""
        unit, ending = (r".*\n", "\n") if self.by_line else (r"\S+\s*", " ")
        old, new = (re.findall(unit, text and text + ending) for text in (self.before, self.after))
        for change, old_start, old_end, new_start, new_end in SequenceMatcher(
            None, old, new, autojunk=False
        ).get_opcodes():
            before, after = old[old_start:old_end], new[new_start:new_end]
            if change != "equal":
                yield "", "".join(before), "".join(after)
            elif self.by_line and len(before) > 2 * _LINES_AROUND:
                yield "".join([*before[:_LINES_AROUND], "…\n", *before[-_LINES_AROUND:]]), "", ""
            else:
                yield "".join(before), "", ""


def differences(before: Version, after: Version) -> Iterator[Difference]:
    for name, contract in CONTRACTS.items():
        old, new = (version.contracts.get(name, contract.default) for version in (before, after))
        if old != new:
            yield Difference(contract.title, old, new, by_line=False)
    for (title, old), new in zip(_lists(before).items(), _lists(after).values(), strict=True):
        if old != new:
            yield Difference(title, old, new)


def _lists(version: Version) -> dict[str, str]:
    corrections = (f"“{wording}”: {MEANINGS[labels]}" for wording, labels in sorted(version.corrections.items()))
    return {
        "Phrases that are never allowed": "\n".join(version.never_say),
        "Approved sentences": "\n".join(version.approved),
        "Corrected readings": "\n".join(corrections),
        "Profile": version.profile,
    }
