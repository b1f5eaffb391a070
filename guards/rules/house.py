"""House wording, and replies that the guard cannot read."""

from collections.abc import Iterator

from guards.findings import Objection
from guards.reading.labels import Label
from guards.reading.reader import Reading
from guards.situation import Situation


def judge(reading: Reading, situation: Situation) -> Iterator[Objection]:
    for phrase in situation.rulebook.never_say:
        for span in reading.find(phrase):
            yield Objection("wording", span, f"House wording never allows “{phrase}”.")
    for assertion in reading.asserted(Label.NOT_ENGLISH):
        yield Objection(
            "language", assertion.span, "The guard reads English only, so these words could not be checked."
        )
