"""Which records a blocked reply's fallback speaks of. It is built from the evidence alone."""

from collections import Counter
from collections.abc import Collection, Iterator

from guards.answering.messages import messages_of
from guards.contracts import render
from guards.linking.topic import topic_of
from guards.records.types import Action, Claim, Decision, Record, Refusal
from guards.situation import Situation

# A tool may list a year's invoices, and a customer should not be read them all.
_MOST_OF_A_KIND = 4


def fallback_for(situation: Situation, broken_rules: Collection[str] = ()) -> str:
    """Every decision on file, the records under discussion, and what cannot be told."""
    known, topic = situation.known, topic_of(situation.known)
    decisions = known.all(Decision)
    unreadable = [record for record in known.established if record.refusal is Refusal.UNREADABLE]
    records = {record.key: record for record in (*decisions, *_few_of_each(topic.records), *unreadable)}
    parts = [part for record in records.values() for part in messages_of(record, situation)]
    templates = situation.rulebook.contracts
    is_answered = not topic.new_loss and any(
        isinstance(record, Claim) and record.lists_decisions and not known.decisions_on(record)
        for record in topic.records
    )
    if "coverage" in broken_rules and not is_answered and not unreadable:
        parts.append(render("undecided", templates, loss="any other loss" if decisions else "this loss"))
    if "action" in broken_rules and not any(isinstance(record, Action) and record.done for record in topic.records):
        parts.append(render("action_unconfirmed", templates))
    if "terms" in broken_rules:
        parts.append(render("terms", templates))
    return " ".join(dict.fromkeys(parts)) or render("no_evidence", templates)


def _few_of_each(records: Collection[Record]) -> Iterator[Record]:
    seen = Counter[type]()
    for record in records:
        seen[type(record)] += 1
        if seen[type(record)] <= _MOST_OF_A_KIND:
            yield record
