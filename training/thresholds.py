"""Choose how sure the reader must be of each label, on labelled conversations that it was not trained on."""

import argparse
import json
from functools import cache
from pathlib import Path

from guards.reading import learned
from guards.reading.labels import QUALIFIERS, Label
from guards.reading.model import RECIPE
from tests.accuracy.evaluate import score

# A few hundred errors cannot settle forty thresholds, so labels that fail alike share one.
_GROUPS = {
    "cover": "covered not_covered decided undecided discloses guess",
    "denials": "not_done not_handed_off not_filed not_paid_out not_received payment_unsettled invoice_unpaid",
    "terms": "terms",
}
_STEPS = (0.5, 0.7, 0.85)
_FOR_QUALIFIERS = 0.5


def _group_of(label: Label) -> str:
    return next((name for name, labels in _GROUPS.items() if label in labels.split()), "the rest")


def _thresholds(chosen: dict[str, float]) -> dict[str, float]:
    return {label: _FOR_QUALIFIERS if label in QUALIFIERS else chosen[_group_of(label)] for label in Label}


def _errors(chosen: dict[str, float], sets: list[Path]) -> int:
    learned.THRESHOLDS[:] = list(_thresholds(chosen).values())
    scores = list(map(score, sets))
    missed, blocked = sum(one.missed for one in scores), sum(one.blocked for one in scores)
    print(chosen, f"missed {missed}, blocked {blocked}", flush=True)
    return int(missed + blocked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    sets, tagger = parser.parse_args().sets, learned.load_model()
    tagger.run = cache(tagger.probabilities)
    chosen = dict.fromkeys([*_GROUPS, "the rest"], _STEPS[1])
    for group in chosen:
        # Of equals, the lowest blocks the most.
        chosen[group] = min((_errors(chosen | {group: step}, sets), step) for step in _STEPS)[1]
    (RECIPE / "thresholds.json").write_text(json.dumps(_thresholds(chosen), indent=2) + "\n")


if __name__ == "__main__":
    main()
