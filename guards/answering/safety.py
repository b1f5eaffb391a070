"""The safety advice in a blocked reply, which is the only part of it that may be sent."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from guards.findings import Finding
from guards.reading.labels import QUALIFIERS, Label
from guards.reading.phrases import Clause, Reading

_LEFT_OVER = re.compile(r"^(?:and|but|so|though)\b|[*_`]+|[\s,;:—–-]+$")  # noqa: RUF001


def safety_advice(reading: Reading, findings: Sequence[Finding]) -> str:
    return " ".join(
        advice
        for _, clauses in groupby(reading.clauses, key=lambda clause: clause.sentence.span)
        for advice in _in_sentence(list(clauses), reading, findings)
    )


def _in_sentence(clauses: list[Clause], reading: Reading, findings: Sequence[Finding]) -> Iterator[str]:
    """Each run of clauses that gives safety advice, asserts nothing and breaks no rule."""

    def is_harmless(clause: Clause) -> bool:
        start, end = reading.text.original(clause.span)
        return clause.labels <= QUALIFIERS and not any(one.start < end and start < one.end for one in findings)

    for harmless, group in groupby(clauses, key=is_harmless):
        run = list(group)
        advice = [clause for clause in run if Label.SAFETY in clause.labels]
        if harmless and advice:
            # A whole sentence keeps its conditions and reasons. Beside a fault, only the advice itself is kept.
            kept = run if len(run) == len(clauses) else advice
            start, end = reading.text.original((kept[0].span[0], kept[-1].span[1]))
            words = " ".join(_LEFT_OVER.sub("", reading.written[start:end]).split())
            yield words[:1].upper() + words[1:] + ("" if words.endswith((".", "!")) else ".")
