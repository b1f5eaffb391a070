"""Time a full check of each case in a file. It uses only what every release has, and prints JSON."""

import json
import sys
import time
from datetime import datetime
from pathlib import Path

from guards import check
from guards.transcripts import evidence_from


def timed(case):
    started = time.perf_counter()
    *before, reply = case["messages"]
    check(reply["content"], evidence_from(before), now=datetime.fromisoformat(case["now"]))
    return (time.perf_counter() - started) * 1000


if __name__ == "__main__":
    cases = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    timed(cases[-1])
    first, again = zip(*((timed(case), timed(case)) for case in cases), strict=True)
    print(json.dumps({"new words": first, "words read before": again}))
