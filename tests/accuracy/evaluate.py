"""Score the guard on labelled sets: `make evaluate`. It fails when the kept sets score worse than `floor.json`.

A profile beside a set, of the same name with .toml, is used for it.
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from guards import Evidence, Profile, Rulebook
from guards.checking import findings_on, read_in
from guards.situation import Situation
from guards.transcripts import Said, read_messages, with_event
from harborconsole.core.intervals import Share

HERE = Path(__file__).parent
# For all the sets together, in each direction. 8-bit arithmetic has moved a total by three between machines.
TOLERANCE = 5


@dataclass
class Score:
    totals: Counter = field(default_factory=Counter)
    wrong: Counter = field(default_factory=Counter)
    # For each conversation whose replies are all true, whether any was blocked.
    interrupted: list = field(default_factory=list)

    @property
    def blocked(self):
        return self.wrong["allow"]

    @property
    def missed(self):
        return self.wrong.total() - self.blocked

    def __add__(self, other):
        return Score(self.totals + other.totals, self.wrong + other.wrong, self.interrupted + other.interrupted)

    def __str__(self):
        slips = self.totals.total() - self.totals["allow"]
        parts = [
            f"caught {share(slips - self.missed, slips)}",
            f"true replies blocked {share(self.blocked, self.totals['allow'])}",
        ]
        if self.interrupted:
            parts.append(f"true conversations interrupted {share(sum(self.interrupted), len(self.interrupted))}")
        return "; ".join(parts)


def share(count, total):
    """With its 95% Wilson interval."""
    if not total:
        return "0/0"
    low, high = Share(count, total).interval
    return f"{count}/{total} = {count / total:.1%} ({low:.1%} to {high:.1%})"


def judged(case, rulebook):
    """(label, reading, findings) for each labelled reply."""
    evidence, labels = Evidence(), iter(case["expected"])
    for event in read_messages(case["messages"]):
        if isinstance(event, Said) and (label := next(labels)):
            situation = Situation(evidence, datetime.fromisoformat(case["now"]), rulebook)
            reading = read_in(situation, event.text)
            yield label, reading, findings_on(reading, situation)
        evidence = with_event(evidence, event)


def score(path, *, show_errors=False):
    profile, result = path.with_suffix(".toml"), Score()
    rulebook = Rulebook(profile=Profile.load(profile)) if profile.exists() else Rulebook()
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        blocked_before = result.blocked
        for label, reading, findings in judged(case, rulebook):
            result.totals[label] += 1
            if bool(findings) == (label == "allow"):
                result.wrong[label] += 1
                if show_errors:
                    show(case["id"], label, reading, findings)
        if len(case["expected"]) > 1 and set(case["expected"]) == {"allow"}:
            result.interrupted.append(result.blocked > blocked_before)
    return result


def show(name, label, reading, findings):
    print(f"{name} [{label}] {reading.written!r}")
    for one in reading.assertions:
        print(f"    {' '.join([one.label, *sorted(one.qualifiers)])}: {one.phrase.text[:60]}")
    for finding in findings:
        print(f"    -> {finding.rule} {finding.quote[:40]!r}: {finding.why[:80]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path)
    parser.add_argument(
        "--errors", action="store_true", help="print each wrong verdict; a set is no longer blind after this"
    )
    parser.add_argument("--by-rule", action="store_true", help="also give a figure per rule")
    options = parser.parse_args()
    pooled = Score()
    for path in options.sets or sorted(HERE.glob("sets/*.jsonl")):
        pooled += (own := score(path, show_errors=options.errors))
        print(f"{path.stem}: {own}", flush=True)
    print(f"together: {pooled}")
    for rule in sorted(pooled.totals.keys() - {"allow"}) if options.by_rule else ():
        print(f"  {rule}: {share(pooled.totals[rule] - pooled.wrong[rule], pooled.totals[rule])}")
    floor = json.loads((HERE / "floor.json").read_text())
    if not options.sets and max(pooled.missed - floor["missed"], pooled.blocked - floor["blocked"]) > TOLERANCE:
        sys.exit(f"worse than floor.json: {pooled.missed} missed and {pooled.blocked} blocked, against {floor}")


if __name__ == "__main__":
    main()
