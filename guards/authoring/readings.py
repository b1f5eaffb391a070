"""How a reply's clauses are read, for a person who may correct one."""

from dataclasses import dataclass

from guards.checking import read_in
from guards.reading.corrections import general_wording, is_correctable
from guards.reading.labels import Label
from guards.reading.phrases import Phrase, Reading
from guards.situation import Situation
from guards.wording import takes_its_meaning_from

# What a clause can be said to assert, in plain words. A key is its labels.
MEANINGS = {
    "": "Asserts nothing",
    "safety": "Gives safety advice",
    "covered": "A loss is covered",
    "covered in_full": "A loss is covered in full",
    "not_covered": "A loss is not covered",
    "undecided": "It cannot say whether a loss is covered",
    "no_decision undecided": "No decision has been made",
    "decided": "A decision has been made",
    "covered line": "The policy has a line of cover",
    "line not_covered": "The policy lacks a line of cover",
    "covered general other_loss": "Policies in general cover something",
    "general not_covered other_loss": "Policies in general exclude something",
    "paid_out": "Money was paid on a claim",
    "not_paid_out": "No money was paid on a claim",
    "stage_open": "A claim is open",
    "stage_evidence": "A claim is waiting for evidence",
    "stage_review": "A claim is under review",
    "stage_assigned": "A claim has a handler",
    "stage_closed": "A claim is closed",
    "stage_other": "A claim is at another stage",
    "guess": "It guesses what has happened since",
    "policy_active": "A policy is in force",
    "policy_inactive": "A policy is not in force",
    "received": "A file arrived",
    "not_received": "A file is missing",
    "scanning": "A file is being scanned",
    "complete": "No more documents are needed",
    "filed": "A claim is filed",
    "not_filed": "A claim is not filed",
    "payment_settled": "A payment of premium arrived",
    "payment_unsettled": "A payment of premium did not arrive",
    "invoice_paid": "An invoice is paid",
    "invoice_unpaid": "An invoice is not paid",
    "handed_off": "A request was passed on",
    "callback handed_off": "A callback was arranged",
    "not_handed_off": "A request was not passed on",
    "done": "Something else was done",
    "not_done": "Something else was not done",
    "terms": "It gives the insurer's terms",
    "discloses": "It tells of another customer's record",
    "not_english": "It is not in English",
}


@dataclass(frozen=True, slots=True)
class ReadClause:
    written: str
    # With its values and names masked. Empty where it takes its meaning from the question, and cannot be corrected.
    wording: str
    meanings: list[str]


def clauses_of(reply: str, situation: Situation) -> list[ReadClause]:
    reading = read_in(situation, reply)
    return [
        ReadClause(
            reply[slice(*reading.text.original(clause.span))],
            _correctable_wording(clause.phrase, reading, situation.known.question),
            _meanings(clause.labels),
        )
        for clause in reading.clauses
    ]


def _correctable_wording(phrase: Phrase, reading: Reading, question: str) -> str:
    wording = general_wording(reading, phrase)
    return wording if is_correctable(wording) and not takes_its_meaning_from(question, phrase.text) else ""


def _meanings(labels: frozenset[Label]) -> list[str]:
    """The most exact ones."""
    fitting = [own for key in MEANINGS if (own := set(key.split())) <= labels]
    return [MEANINGS[" ".join(sorted(own))] for own in fitting if not any(own < other for other in fitting)]
