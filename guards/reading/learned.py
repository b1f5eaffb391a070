"""The learned reader: one pass of a small encoder gives each word a probability for each label."""

import json
import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from guards.english.references import Numbers
from guards.english.spans import Span, Text
from guards.reading.labels import RIVALS, Label
from guards.reading.model import GRAPH_FILE, RECIPE, installed_model
from guards.reading.runtime import session_of
from guards.reading.tokens import Windows

# A clause has a label when this many words in a row have it, on average. One stray word is not enough.
RUN_OF_WORDS = 4
# The longest reply, in ordinary English, comes to about 5,000. Text that needs more is not English.
_MOST_TOKENS = 6_000
# Up to here one thread is used, since a server has other requests for its other cores.
_WINDOWS_ON_ONE_THREAD = 4
_WINDOWS_REMEMBERED = 512

_LABELS = list(Label)
THRESHOLDS = np.array([json.loads((RECIPE / "thresholds.json").read_bytes())[label] for label in _LABELS])
_RIVALS = [[_LABELS.index(label) for label in group] for group in RIVALS]
_WORD = re.compile(r"[^\W\d_]+(?:[-'][^\W\d_]{3,})*")


class Tags:
    """Where each word of a reply starts, and a row of probabilities for it."""

    def __init__(self, starts: list[int], probabilities: NDArray[np.float32]) -> None:
        self._starts, self._probabilities = starts, probabilities
        self._totals = np.concatenate([np.zeros((1, len(_LABELS))), probabilities.cumsum(axis=0, dtype=np.float64)])

    @classmethod
    def together(cls, parts: Sequence[tuple["Tags", Text]]) -> "Tags":
        """From the tags of texts that were cut out of one."""
        starts = [text.origins[start] for tags, text in parts for start in tags._starts]
        return cls(sorted(starts), np.concatenate([tags._probabilities for tags, _ in parts])[np.argsort(starts)])

    def labels(self, span: Span, thresholds: NDArray[np.float64] | float = THRESHOLDS) -> set[Label]:
        totals = self._totals[bisect_left(self._starts, span[0]) : bisect_left(self._starts, span[1]) + 1]
        run = min(RUN_OF_WORDS, len(totals) - 1)
        if run < 1:
            return set()
        strongest = (totals[run:] - totals[:-run]).max(axis=0) / run
        return {_LABELS[index] for index in np.flatnonzero(strongest >= thresholds)}

    def name_words(self, text: str) -> Iterator[Span]:
        if (self._probabilities[:, _LABELS.index(Label.NAME)] >= THRESHOLDS[_LABELS.index(Label.NAME)]).any():
            yield from (word.span() for word in _WORD.finditer(text) if Label.NAME in self.labels(word.span()))


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._session = session_of(folder / GRAPH_FILE)
        self.windows = Windows(folder / "tokenizer.json")
        self.run = lru_cache(maxsize=_WINDOWS_REMEMBERED)(self.probabilities)

    def tag(self, reply: str, question: str, numbers: Numbers) -> Tags:
        windows = list(self.windows(reply, question, numbers))
        found = self._run_all(list(dict.fromkeys(window.ids for window in windows)))
        starts, rows = [], [np.zeros((0, len(_LABELS)), np.float32)]
        for window in windows:
            words = [index for index, span in enumerate(window.spans) if any(map(str.isalnum, reply[slice(*span)]))]
            starts += [window.spans[index][0] for index in words]
            rows.append(found[window.ids][window.reply][words])
        return Tags(starts, np.concatenate(rows))

    def forget(self) -> None:
        self.run.cache_clear()

    def _run_all(self, inputs: list[tuple[int, ...]]) -> dict[tuple[int, ...], NDArray[np.float32]]:
        if sum(map(len, inputs)) > _MOST_TOKENS:
            unread = np.array([label is Label.NOT_ENGLISH for label in _LABELS], np.float32)
            return {ids: np.tile(unread, (len(ids), 1)) for ids in inputs}
        if len(inputs) <= _WINDOWS_ON_ONE_THREAD:
            return {ids: self.run(ids) for ids in inputs}
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _WINDOWS_ON_ONE_THREAD)) as pool:
            return dict(zip(inputs, pool.map(self.run, inputs), strict=True))

    def probabilities(self, ids: tuple[int, ...]) -> NDArray[np.float32]:
        return _without_rivals(self._session.run(None, {"ids": np.array([ids], np.int64)})[0][0])


@cache
def load_model() -> Tagger:
    """Raises `ModelMissingError`. Call it at start-up to fail early, and to keep the first check quick."""
    return Tagger(installed_model())


def _without_rivals(probabilities: NDArray[np.float32]) -> NDArray[np.float32]:
    """One word cannot carry two labels that contradict each other, so only the likelier one is kept."""
    for columns in _RIVALS:
        group = probabilities[:, columns]
        probabilities[:, columns] = np.where(group == group.max(axis=1, keepdims=True), group, 0)
    return probabilities
