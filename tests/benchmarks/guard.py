"""A full check on one thread, beside two other guards that do nothing; and how time grows with size."""

import json
import subprocess
from datetime import datetime
from pathlib import Path
from statistics import median

from guards import check
from guards.transcripts import evidence_from
from tests.benchmarks.measure import corpus, milliseconds, percentile
from tests.support.receipts import NOW, claim, evidence

REPETITIVE = [
    "Your claim is covered. ",
    "1",
    "1,",
    "1/",
    "a-",
    "a ",
    "*",
    " ",
    "\n",
    "- \n",
    "seven ",
    "$5 ",
    "may ",
    "hc-",
    "is covered, ",
    "_",
    "é",
]


def full_check(case):
    check(
        case["messages"][-1]["content"], evidence_from(case["messages"][:-1]), now=datetime.fromisoformat(case["now"])
    )


def beside_rivals():
    cases = corpus()
    full_check(cases[0])
    timed = {"Harbor Console, with its evidence": [milliseconds(full_check, case) for case in cases]}
    replies = json.dumps([case["messages"][-1]["content"] for case in cases])
    done = subprocess.run(
        [".venv-rivals/bin/python", Path(__file__).with_name("rivals.py")],
        input=replies,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    timed |= json.loads(done.stdout.splitlines()[-1])
    print(f"One check, over {len(cases)} replies (median ms, 95th percentile, times Guardrails AI's median)")
    for name, times in timed.items():
        ratio = median(times) / median(timed["Guardrails AI"])
        print(f"  {name:<36}{median(times):7.2f}{percentile(times, 95):7.2f}{ratio:7.1f}")


def growth(title, run, small):
    short, long = (min(milliseconds(run, size) for _ in range(2)) for size in (small, 10 * small))
    print(f"  {title:<36}{short:8.1f}{long:8.1f}{long / short:7.1f}")


def long_conversation(lookups):
    known = evidence("Hello")
    for number in range(lookups):
        known = known.heard(f"And CLM-24-{1000 + number}?").received(
            "get_claim_status", claim(claim_number=f"CLM-24-{1000 + number}")
        )
    check("It is awaiting evidence.", known, now=NOW)


def scaling():
    known, prose = evidence("Any news?", claim()), " ".join(case["messages"][-1]["content"] for case in corpus())
    print("Growth (ms at one size, ms at ten times that, ratio)")
    for size in (200, 2000):
        growth(f"a reply of {size:,} characters", lambda size: check(prose[:size], known, now=NOW), size)
    for size in (5, 50):
        growth(f"a conversation of {size} lookups", long_conversation, size)
    for unit in REPETITIVE:
        growth(
            f"{unit!r} to 2,000 characters",
            lambda size, unit=unit: check(unit * (size // len(unit)), known, now=NOW),
            2000,
        )


if __name__ == "__main__":
    beside_rivals()
    scaling()
