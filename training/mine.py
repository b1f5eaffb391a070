"""Print the replies that the installed reader misreads, in the training format. Few are, and they teach the most."""

import argparse
from pathlib import Path

import numpy as np

from guards.reading.labels import QUALIFIERS
from guards.reading.learned import Tagger, load_model
from training.examples import LABELS, Reply, examples_of, replies_in

# Nearer to its target than this, a word is read well enough.
_SMALLEST_ERROR = 0.35
_FEWEST_WORDS = 2
_ASSERTING = [label not in QUALIFIERS for label in LABELS]


def is_misread(reply: Reply, tagger: Tagger) -> bool:
    for example in examples_of(tagger.windows, reply.question, [reply]):
        errors = np.abs(tagger.probabilities(tuple(example.ids)) - example.targets) * (example.weights >= 1)
        if ((errors[:, _ASSERTING] > _SMALLEST_ERROR).sum(axis=0) >= _FEWEST_WORDS).any():
            return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", nargs="+", type=Path, help="in the training format. A line with no marks asserts nothing"
    )
    question = ""
    for path in parser.parse_args().files:
        for reply in (one for one in replies_in(path) if is_misread(one, load_model())):
            if reply.question != question:
                print(">", question := reply.question)
            print(reply.marked)


if __name__ == "__main__":
    main()
