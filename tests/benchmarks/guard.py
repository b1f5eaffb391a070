"""A full check on one thread, beside the last release and two idle guards; and how time grows with size."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from guards import check, load_model
from tests.benchmarks.measure import CORPUS, RELEASE, corpus, milliseconds, percentile, released_source
from tests.support.receipts import NOW, claim, evidence
from tests.support.site import ROOT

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
    "12345, ",
    "on 5 May $12 to Ann Lee. ",
]


def in_a_process(folder):
    """The times of `checks.py`, by the guard that is in that folder."""
    script = Path(__file__).with_name("checks.py")
    subprocess.run([sys.executable, "-m", "guards", "fetch-model"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return json.loads(
        subprocess.run([sys.executable, script, CORPUS], env=environment, check=True, stdout=subprocess.PIPE).stdout
    )


def beside_rivals():
    cases, timed = corpus(), {}
    for name, folder in (("Harbor Console", ROOT), (f"Release {RELEASE}", released_source())):
        timed |= {f"{name}, {kind}": times for kind, times in in_a_process(folder).items()}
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
        print(f"  {name:<40}{median(times):7.2f}{percentile(times, 95):7.2f}{ratio:7.1f}")


def growth(title, run, small):
    def unread(size):
        load_model().forget()
        return milliseconds(run, size)

    short, long = (min(unread(size) for _ in range(2)) for size in (small, 10 * small))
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
