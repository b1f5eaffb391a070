"""Judge one reply, and fail closed."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from guards import Evidence, Verdict, check, unchecked
from guards.records import Handoff, Policy
from harborconsole.conversations.rules import InForce

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    # The record under discussion.
    reference: str
    seconds: float
    product: str = ""
    # The customer's references of the requests that the evidence shows as answered.
    answered: tuple[str, ...] = ()


def judge(reply: str, gather: Callable[[], Evidence], *, rules: InForce, now: datetime) -> Judgement:
    """Never raises: if the evidence cannot be gathered, or the guard fails, the reply is blocked."""
    started, records = time.perf_counter(), []
    try:
        evidence = gather()
        verdict = check(reply, evidence, now=now, rulebook=rules.rulebook)
        records = evidence.under(rules.rulebook.profile).established[::-1]
    except Exception:
        logger.exception("guard.failed")
        verdict = unchecked(reply)
    return Judgement(
        verdict,
        reference=next(filter(None, (record.claim_number or record.number for record in records)), "")[:80],
        seconds=time.perf_counter() - started,
        product=next((one.product for one in records if isinstance(one, Policy) and one.product), ""),
        answered=tuple(one.number for one in records if isinstance(one, Handoff) and one.is_answered),
    )
