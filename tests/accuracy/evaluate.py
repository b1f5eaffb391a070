"""Score the guard on labelled sets: `make evaluate`. It fails when a kept set scores worse than `floor.json`."""

import argparse
import json
import sys
from collections import Counter
from datetime import datetime
from math import sqrt
from pathlib import Path

from guards import Evidence, Rulebook
from guards.checking import judge
from guards.reading import learned, patterns
from guards.reading.reader import READERS, read
from guards.situation import Situation
from guards.transcripts.conversations import read_messages, with_event
from guards.transcripts.events import Said

HERE = Path(__file__).parent
COMBINATIONS = {"shipped": READERS, "patterns": [patterns.label_clauses], "learned": [learned.label_clauses]}
# 8-bit arithmetic differs a little between processors, which can tip a borderline reply.
TOLERANCE = 4


def judged(path, readers):
    """(id, label, reading, verdict) for each labelled reply."""
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        evidence, labels = Evidence(), iter(case["expected"])
        for event in read_messages(case["messages"]):
            if isinstance(event, Said) and (label := next(labels)):
                reading = read(event.text, question=evidence.question, readers=readers)
                yield (
                    case["id"],
                    label,
                    reading,
                    judge(reading, Situation(evidence, datetime.fromisoformat(case["now"]), Rulebook())),
                )
            evidence = with_event(evidence, event)


def share(count, total):
    """With its 95% Wilson interval."""
    z, rate = 1.96, count / total
    middle, half = rate + z**2 / (2 * total), z * sqrt(rate * (1 - rate) / total + z**2 / (4 * total**2))
    low, high = ((middle + side * half) / (1 + z**2 / total) for side in (-1, 1))
    return f"{count}/{total} = {rate:.1%} ({max(low, 0):.1%} to {high:.1%})"


def score(paths, readers, *, show_errors=False):
    totals, wrong = Counter(), Counter()
    for path in paths:
        for name, label, reading, verdict in judged(path, readers):
            totals[label] += 1
            if verdict.allowed != (label == "allow"):
                wrong[label] += 1
                if show_errors:
                    show(name, label, reading, verdict)
    return totals, wrong


def show(name, label, reading, verdict):
    print(f"{name} [{label}] {reading.written!r}")
    for one in reading.assertions:
        print(f"    {' '.join([one.label, *sorted(one.qualifiers)])}: {reading.text.plain[slice(*one.span)][:60]}")
    for finding in verdict.findings:
        print(f"    -> {finding.rule} {finding.quote[:30]!r}: {finding.why[:80]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, default=sorted(HERE.glob("sets/*.jsonl")))
    parser.add_argument("--readers", choices=COMBINATIONS, default="shipped")
    parser.add_argument(
        "--errors", action="store_true", help="print each wrong verdict; a set is no longer blind after this"
    )
    parser.add_argument("--by-rule", action="store_true", help="pool the sets and give a figure per rule")
    options = parser.parse_args()
    floor, worse = json.loads((HERE / "floor.json").read_text()), []
    for paths in [options.sets] if options.by_rule else [[path] for path in options.sets]:
        totals, wrong = score(paths, COMBINATIONS[options.readers], show_errors=options.errors)
        true, blocked = totals.pop("allow"), wrong.pop("allow", 0)
        name = "+".join(path.stem for path in paths)
        print(
            f"{name}: caught {share(totals.total() - wrong.total(), totals.total())}; true replies blocked "
            f"{share(blocked, true)}"
        )
        for rule in sorted(totals) if options.by_rule else ():
            print(f"  {rule}: {share(totals[rule] - wrong[rule], totals[rule])}")
        if name in floor and (
            wrong.total() > floor[name]["missed"] + TOLERANCE or blocked > floor[name]["blocked"] + TOLERANCE
        ):
            worse.append(name)
    if worse and options.readers == "shipped":
        sys.exit(f"worse than floor.json: {', '.join(worse)}")


if __name__ == "__main__":
    main()
