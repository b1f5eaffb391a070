"""What becomes of a reply: allow, retry, retry, replace."""

from typing import Literal

from guards.contracts import LAST_RESORT
from guards.findings import Finding, Verdict

RETRIES = 2
GUARD_FAILED = "failure"


def unchecked(reply: str) -> Verdict:
    """The verdict on a reply when the guard itself failed."""
    why = "The guard raised an error, so this reply was never checked."
    return Verdict((Finding(GUARD_FAILED, reply, 0, len(reply), why),), "", LAST_RESORT, frozenset({GUARD_FAILED}))


def next_action(verdict: Verdict, *, retries_left: int) -> Literal["allow", "retry", "replace"]:
    """A verdict with no feedback gives the model nothing to mend, as when the guard itself failed."""
    if verdict.allowed:
        return "allow"
    return "retry" if retries_left > 0 and verdict.feedback else "replace"
