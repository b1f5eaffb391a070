"""Put each link before every rule."""

from collections.abc import Iterator

from guards.findings import Objection
from guards.judging import (
    action,
    attachment,
    billing,
    coverage,
    decision,
    figures,
    filing,
    handoff,
    language,
    stale,
    status,
    subject,
    terms,
    unlabelled,
)
from guards.linking.statements import Link, Linked, Statement
from guards.situation import Situation

# Where two rules object to the same words, the earlier one is reported.
_RULES = {
    "language": language.fault,
    "subject": subject.fault,
    "unlabelled": unlabelled.fault,
    "coverage": coverage.fault,
    "decision": decision.fault,
    "stale": stale.fault,
    "billing": billing.fault,
    "filing": filing.fault,
    "attachment": attachment.fault,
    "handoff": handoff.fault,
    "action": action.fault,
    "terms": terms.fault,
    "status": status.fault,
}
# A record's own words cannot be false, but they can be old.
_OF_REPEATED_WORDS = {"stale": stale.fault}


def objections(linked: Linked, situation: Situation) -> Iterator[Objection]:
    found = (objection for link in linked.links for objection in _objections(link, situation))
    yield from sorted(found, key=lambda objection: list(_RULES).index(objection.rule))
    yield from filter(None, map(figures.objection, linked.figures))


def _objections(link: Link, situation: Situation) -> list[Objection]:
    """Words are wrong only if they are wrong in every meaning. The first meaning says how."""
    faults = [_faults(said, situation) for said in link.meanings]
    if not faults or not all(faults):
        return []
    return [Objection(rule, link.span, why) for rule, why in faults[0].items()]


def _faults(said: Statement, situation: Situation) -> dict[str, str]:
    rules = _OF_REPEATED_WORDS if said.repeats else _RULES
    return {name: why for name, fault in rules.items() if (why := fault(said, situation))}
