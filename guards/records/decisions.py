"""Settle what a decision means, from its typed fields where it has them, and otherwise from its words."""

from dataclasses import replace

from guards.english.money import Amount
from guards.english.outcomes import read_wording
from guards.english.roles import ValueRole
from guards.english.states import Result
from guards.english.words import topic_words
from guards.records.facts import fact, facts_in, numbered
from guards.records.types import Decision


def settled(decision: Decision, *, result_is_typed: bool) -> Decision:
    wording = read_wording(decision.wording)
    result = decision.state if result_is_typed else wording.result
    typed = fact(decision.deductible, ValueRole.DEDUCTIBLE) | fact(decision.limit, ValueRole.LIMIT)
    in_words = facts_in([decision.wording, decision.applies_to, decision.decided_by, *decision.excluded])
    # A typed amount stands in place of the one that the words give for its role.
    facts = typed | {one for one in in_words if one.role not in {own.role for own in typed}}
    takes_off = [
        one.value.value > 0
        for one in facts
        if one.role in (ValueRole.DEDUCTIBLE, ValueRole.LIMIT) and isinstance(one.value, Amount)
    ]
    excluded = topic_words(" ".join(decision.excluded))
    refused = excluded or wording.refused
    granted = (wording.granted | topic_words(decision.applies_to)) - refused
    return replace(
        decision,
        state=result,
        facts=decision.facts
        | facts
        | numbered(decision.number, "decision")
        | numbered(decision.claim_number, "claim")
        | fact(decision.decided_at, ValueRole.DECIDED),
        is_conditional=result is Result.PARTLY_COVERED
        or bool(excluded)
        or (any(takes_off) if takes_off else wording.has_condition),
        granted_words=granted if result is not Result.NOT_COVERED else frozenset(),
        refused_words=refused - wording.granted or refused,
    )
