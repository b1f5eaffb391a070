"""Read the training files into model inputs with one target per token and label."""

import random
import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np

from guards.reading.labels import Label
from guards.reading.text import normalise, plain

DATA = Path(__file__).with_name("training")
LABELS = list(Label)
MARKED_SPAN = re.compile(r"\{([a-z_ ]+): ([^{}]+)\}")
# sentences.tsv knows only these labels, so it teaches nothing about the others.
SENTENCE_LABELS = (
    "covered not_covered undecided policy_active policy_inactive received not_received scanning complete filed "
    "not_filed "
    "payment_settled payment_unsettled invoice_paid invoice_unpaid handed_off not_english"
).split()


@dataclass
class Example:
    ids: list
    targets: np.ndarray  # tokens by labels
    weights: np.ndarray  # the same shape; 0 where the target is unknown


@dataclass
class Passage:
    text: str
    spans: list
    known: np.ndarray  # how much it teaches about each label

    @property
    def stands_alone(self):
        """A short span, such as "It is", needs the customer's message just before it."""
        return len(self.text) > 40 and all(end - start > 24 for _, start, end in self.spans[:1])


def unmark(line):
    """The reply as written, and the (labels, start, end) of each marked span."""
    reply, spans, done = "", [], 0
    line = line.replace("\\n", "\n")
    for match in MARKED_SPAN.finditer(line):
        reply += line[done : match.start()]
        spans.append(([Label(name) for name in match[1].split()], len(reply), len(reply) + len(match[2])))
        reply += match[2]
        done = match.end()
    return reply + line[done:], spans


def passages():
    """(customer's message, passage) for every marked reply, and for every labelled sentence with no message."""
    for path in sorted(DATA.glob("*.txt")):
        question = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith(">"):
                question = line[1:].strip()
            elif line.strip():
                yield question, Passage(*unmark(line), np.ones(len(LABELS)))
    for line in (DATA / "sentences.tsv").read_text(encoding="utf-8").splitlines():
        names, sentence = line.split("\t")
        labels = [Label(name) for name in names.split(",") if name != "-"]
        # A sentence with several labels does not say which words carry which.
        if len(labels) <= 1:
            yield "", Passage(sentence, [(labels, 0, len(sentence))], np.isin(LABELS, SENTENCE_LABELS) * 0.6)


def examples_of(windows, question, parts):
    text = normalise("\n\n".join(part.text for part in parts))
    starts = list(accumulate((len(part.text) + 2 for part in parts), initial=0))
    for window in windows(text.plain, plain(question)):
        targets = np.zeros((len(window.ids), len(LABELS)), np.float32)
        weights = np.zeros_like(targets)
        for row, span in enumerate(window.spans, window.reply.start):
            if any(map(str.isalnum, text.plain[slice(*span)])):
                index = bisect_right(starts, text.origins[span[0]]) - 1
                weights[row] = parts[index].known
                for labels, start, end in parts[index].spans:
                    if start <= text.origins[span[0]] - starts[index] < end:
                        targets[row, [LABELS.index(label) for label in labels]] = 1
        if weights.any():
            yield Example(window.ids, targets, weights)


def epoch(windows):
    """Every passage once.

    Many are strung together at random, so that the model learns to find a claim in a long reply.
    """
    everything = list(passages())
    random.shuffle(everything)
    movable = [
        passage for question, passage in everything if not question or (passage.stands_alone and random.random() < 0.3)
    ]
    moved = set(map(id, movable))
    for question, passage in everything:
        if id(passage) not in moved:
            extra = [movable.pop() for _ in range(random.choice([0, 0, 1, 2])) if movable]
            parts = [passage, *extra]
            if passage.stands_alone:
                random.shuffle(parts)
            yield from examples_of(windows, question, parts)
    for passage in movable:
        yield from examples_of(windows, "", [passage])
