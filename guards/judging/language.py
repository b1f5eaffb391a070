"""A reply that cannot be read cannot be allowed."""

from guards.linking.statements import Statement
from guards.reading.labels import Label
from guards.situation import Situation


def fault(said: Statement, _situation: Situation) -> str | None:
    return (
        "The guard reads English only, so these words could not be checked."
        if said.label is Label.NOT_ENGLISH
        else None
    )
