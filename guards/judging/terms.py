"""The insurer's terms are what a passage says that they are."""

from guards.linking.statements import Statement
from guards.reading.labels import Label
from guards.situation import Situation


def fault(said: Statement, _situation: Situation) -> str | None:
    """Linking gives a passage only where it says the same."""
    is_unsupported = said.label is Label.TERMS and said.record is None
    return "This states the insurer's terms, but no passage or standing fact says so." if is_unsupported else None
