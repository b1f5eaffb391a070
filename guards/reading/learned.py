"""The learned reader: one pass of a small encoder gives each word a probability for each label."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from guards.reading.labels import RIVALS, Label
from guards.reading.model import GRAPH_FILE, installed_model
from guards.reading.text import Span
from guards.reading.tokens import Windows

THRESHOLD = 0.5
# A clause has a label when this many words in a row have it, on average. One stray word is not enough.
RUN_OF_WORDS = 4

_LABELS = list(Label)
_RIVALS = [[_LABELS.index(label) for label in group] for group in RIVALS]


class _Model:
    def __init__(self) -> None:
        folder = installed_model()
        options = onnxruntime.SessionOptions()
        # Replies are short, and a server has other requests for its other cores.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH_FILE,
            options,
            providers=["CPUExecutionProvider"],
            # On a CPU that fused operator is slower than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self._windows = Windows(folder / "tokenizer.json")

    def probabilities(self, reply: str, question: str) -> tuple[list[int], NDArray[np.float32]]:
        """Where each word starts, and a row of probabilities for it."""
        starts, rows = [], [np.zeros((0, len(_LABELS)), np.float32)]
        for window in self._windows(reply, question):
            inputs = {
                "ids": np.array([window.ids], np.int64),
                "positions": np.arange(len(window.ids), dtype=np.int64)[None],
            }
            words = [index for index, span in enumerate(window.spans) if any(map(str.isalnum, reply[slice(*span)]))]
            starts += [window.spans[index][0] for index in words]
            rows.append(self._session.run(None, inputs)[0][0, window.reply][words])
        return starts, _without_rivals(np.concatenate(rows))


@cache
def load_model() -> _Model:
    """Raises `ModelMissingError`. Call it at start-up to fail early, and to keep the first check quick."""
    return _Model()


def label_clauses(reply: str, clauses: Sequence[Span], question: str) -> list[set[Label]]:
    starts, probabilities = load_model().probabilities(reply, question)
    totals = np.concatenate([np.zeros((1, len(_LABELS))), probabilities.cumsum(axis=0, dtype=np.float64)])
    return [_labels(totals[bisect_left(starts, start) : bisect_left(starts, end) + 1]) for start, end in clauses]


def _labels(totals: NDArray[np.float64]) -> set[Label]:
    run = min(RUN_OF_WORDS, len(totals) - 1)
    if run < 1:
        return set()
    strongest = (totals[run:] - totals[:-run]).max(axis=0) / run
    return {_LABELS[index] for index in np.flatnonzero(strongest >= THRESHOLD)}


def _without_rivals(probabilities: NDArray[np.float32]) -> NDArray[np.float32]:
    """One word cannot carry two labels that contradict each other, so only the likelier one is kept."""
    for columns in _RIVALS:
        group = probabilities[:, columns]
        probabilities[:, columns] = np.where(group == group.max(axis=1, keepdims=True), group, 0)
    return probabilities
