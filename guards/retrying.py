"""What becomes of a reply: allow, retry, retry, replace."""

from typing import Literal

from guards.findings import Verdict

RETRIES = 2


def next_action(verdict: Verdict, *, retries_left: int) -> Literal["allow", "retry", "replace"]:
    """A verdict with no feedback gives the model nothing to mend, as when the guard itself failed."""
    if verdict.allowed:
        return "allow"
    return "retry" if retries_left > 0 and verdict.feedback else "replace"
