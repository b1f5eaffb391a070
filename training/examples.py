"""Read the training files into model inputs with one target per token and label."""

import random
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from guards.english.references import Numbers
from guards.english.text import normalise, plain
from guards.reading.labels import QUALIFIERS, Label
from guards.reading.tokens import Windows

DATA = Path(__file__).with_name("data")
LABELS = list(Label)
_MARK = re.compile(r"\{(?P<labels>[a-z_ ]+): |<<|(?P<close>\}|>>)")
_UNMARKED = "# Unmarked here:"
# Most words lack any one label, so a file that does not mark a label still teaches a little about where it is absent.
_WEIGHT_IF_UNMARKED = 0.1
# sentences.tsv knows only these labels, and not which of a sentence's words carry them.
_SENTENCE_LABELS = (
    "covered not_covered undecided policy_active policy_inactive received not_received scanning complete filed "
    "not_filed payment_settled payment_unsettled invoice_paid invoice_unpaid handed_off not_english"
).split()
_SENTENCE_WEIGHT = 0.6

Floats = NDArray[np.float32]
Marked = tuple[list[Label], int, int]


@dataclass
class Example:
    ids: Sequence[int]
    targets: Floats  # tokens by labels
    weights: Floats  # the same shape; 0 where the target is unknown


@dataclass
class Reply:
    file: str
    question: str
    marked: str
    text: str
    spans: list[Marked]
    known: Floats  # how much it teaches about each label

    @property
    def stands_alone(self) -> bool:
        """A short span, such as "It is", needs the customer's message just before it."""
        return len(self.text) > 40 and all(end - start > 24 for _, start, end in self.spans[:1])


def unmark(line: str) -> tuple[str, list[Marked]]:
    """The reply as written, and the (labels, start, end) of each marked span."""
    line, reply, done = line.replace("\\n", "\n"), "", 0
    opened: list[tuple[list[Label], int]] = []
    spans: list[Marked] = []
    for match in _MARK.finditer(line):
        reply += line[done : match.start()]
        done = match.end()
        if match["close"]:
            spans.append((*opened.pop(), len(reply)))
        else:
            opened.append(([Label(name) for name in (match["labels"] or Label.NAME).split()], len(reply)))
    return reply + line[done:], sorted(spans, key=lambda span: span[1])


def replies_in(path: Path) -> Iterator[Reply]:
    question, known = "", np.ones(len(LABELS), np.float32)
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(_UNMARKED):
            for label in map(Label, line.removeprefix(_UNMARKED).split()):
                known[LABELS.index(label)] = 0 if label in QUALIFIERS else _WEIGHT_IF_UNMARKED
        elif line.startswith(">"):
            question = line[1:].strip()
        elif line.strip():
            yield Reply(path.stem, question, line, *unmark(line), known)


def replies() -> Iterator[Reply]:
    for path in sorted(DATA.glob("*.txt")):
        yield from replies_in(path)
    known = np.isin(LABELS, _SENTENCE_LABELS).astype(np.float32) * _SENTENCE_WEIGHT
    for line in (DATA / "sentences.tsv").read_text(encoding="utf-8").splitlines():
        names, sentence = line.split("\t")
        labels = [Label(name) for name in names.split(",") if name != "-"]
        if len(labels) <= 1:
            yield Reply("sentences", "", line, sentence, [(labels, 0, len(sentence))], known)


def examples_of(windows: Windows, question: str, parts: Sequence[Reply]) -> Iterator[Example]:
    text = normalise("\n\n".join(part.text for part in parts))
    starts = list(accumulate((len(part.text) + 2 for part in parts), initial=0))
    for window in windows(text.plain, plain(question), Numbers()):
        targets = np.zeros((len(window.ids), len(LABELS)), np.float32)
        weights = np.zeros_like(targets)
        for row, span in enumerate(window.spans, window.reply.start):
            if any(map(str.isalnum, text.plain[slice(*span)])):
                index = bisect_right(starts, text.origins[span[0]]) - 1
                weights[row] = parts[index].known
                for labels, start, end in parts[index].spans:
                    # A table's heading is repeated one place before its cell, and takes the cell's labels.
                    if start - 1 <= text.origins[span[0]] - starts[index] < end:
                        targets[row, [LABELS.index(label) for label in labels]] = 1
        if weights.any():
            yield Example(window.ids, targets, weights)


def epoch(windows: Windows, chosen: Sequence[Reply]) -> Iterator[Example]:
    """Each reply once. Some are strung together at random, so that the model learns to find a claim in a long one."""
    shuffled = random.sample(chosen, len(chosen))
    movable = [reply for reply in shuffled if not reply.question or (reply.stands_alone and random.random() < 0.2)]
    moved = set(map(id, movable))
    for reply in shuffled:
        if id(reply) not in moved:
            parts = [reply, *(movable.pop() for _ in range(random.choice([0, 0, 1])) if movable)]
            if reply.stands_alone:
                random.shuffle(parts)
            yield from examples_of(windows, reply.question, parts)
    for reply in movable:
        yield from examples_of(windows, "", [reply])
