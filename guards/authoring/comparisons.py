"""The product's own code beside deliberately faulty variants, which live only here."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import permutations
from typing import Any

from guards.checking import check
from guards.evidence import Evidence
from guards.ledger import Observation, reduce
from guards.records.types import Decision

_NOW = datetime(2026, 9, 29, 12, tzinfo=UTC)
_DECIDED = {
    "status": "answered",
    "decision_type": "coverage_decision",
    "claim_number": "CLM-24-0913",
    "policy_number": "HC-AU-118832",
    "loss": "rear-end collision",
    "stage": "decision_recorded",
    "observed_at": "2026-09-29T10:15:00+00:00",
    "coverage_decision": {
        "reference": "HC-DEC-50412",
        "outcome": "covered subject to the 500 USD collision deductible",
        "applies_to": "CLM-24-0913 only",
    },
}
HISTORY = tuple(
    Observation(source, source, revision, state, _NOW)
    for source, revision, state in (
        ("payment", 40, "pending"),
        ("payment", 41, "settled"),
        ("invoice", 90, "overdue"),
        ("invoice", 91, "paid"),
        ("policy", 6, "active"),
        ("policy", 5, "lapsed"),
        ("policy", 5, "active"),
    )
)


def dict_only(evidence: Evidence, result: object) -> Evidence:
    """Faulty: takes a result only if it is already a dictionary, and so drops JSON text."""
    return evidence.received("get_claim_status", result) if isinstance(result, dict) else evidence


def latest_first(observations: Iterable[Observation]) -> list[Observation]:
    """Faulty: drops any revision below the selected one before anything looks for a conflict."""
    kept, highest = [], dict[tuple[str, str], int]()
    for one in observations:
        if one.revision >= highest.get((one.source, one.subject), 0):
            highest[one.source, one.subject] = one.revision
            kept.append(one)
    return kept


def first_invoice(observations: Iterable[Observation]) -> str:
    """Faulty: guesses the policy's state from the first invoice to arrive."""
    return "active" if next(one for one in observations if one.source == "invoice").state == "paid" else "lapsed"


def compare_with_shortcuts() -> dict[str, dict[str, Any]]:
    asked, payload = Evidence().heard("Is CLM-24-0913 covered?"), json.dumps(_DECIDED)
    arms = {"json_parser": asked.received("get_claim_status", payload), "dict_only": dict_only(asked, payload)}
    with_conflict, without = list(permutations(HISTORY)), list(permutations(HISTORY[:-1]))
    return {
        "decision": {
            **{f"{arm}_retained": len(evidence.all(Decision)) for arm, evidence in arms.items()},
            **{
                f"{arm}_fallback": check("The claim is covered.", evidence, now=_NOW).fallback
                for arm, evidence in arms.items()
            },
        },
        "billing_history": {
            "delivery_orders": len(with_conflict),
            "retained_history_detected": sum(bool(reduce(order).conflicts) for order in with_conflict),
            "latest_first_missed": sum(not reduce(latest_first(order)).conflicts for order in with_conflict),
        },
        "billing_inference": {
            "delivery_orders": len(without),
            "first_invoice_wrong": sum(
                first_invoice(order) != reduce(order).selected["policy", "policy"].state for order in without
            ),
        },
    }
