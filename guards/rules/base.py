"""The loop that most rules share."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from guards.facts import Record
from guards.findings import Objection
from guards.reading.reader import Assertion
from guards.situation import Situation
from guards.subjects import Subjects

R = TypeVar("R", bound=Record)


def objections(
    rule: str,
    assertions: Iterable[Assertion],
    situation: Situation,
    subjects: Callable[[Assertion, Situation], Subjects[R]],
    fault: Callable[[Assertion, Situation, R | None], str | None],
) -> Iterator[Objection]:
    """Find each assertion's subjects, and ask `fault` what is wrong with saying it of each."""
    for assertion in assertions:
        if why := subjects(assertion, situation).objection(partial(fault, assertion, situation)):
            yield Objection(rule, assertion.span, why)
