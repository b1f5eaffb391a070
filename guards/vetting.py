"""Whether a rulebook's contracts say what they must, and pass the guard themselves."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from guards.checking import check
from guards.contracts import CONTRACTS, PLACEHOLDER
from guards.evidence import Evidence
from guards.fallback import fallback_for
from guards.findings import Finding
from guards.limits import MAX_REPLY_CHARACTERS
from guards.rulebook import Rulebook
from guards.situation import Situation

_NOW = datetime(2026, 10, 14, 12, tzinfo=UTC)
_SEEN = {
    "status": "answered",
    "observed_at": "2026-10-14T10:15:00+00:00",
    "status_reference": "HC-ST-20261014-5A1C90EE",
}
_POLICY = {**_SEEN, "decision_type": "policy_status", "policy_number": "HC-HO-100200", "product": "homeowners"}
_CLAIM = {
    **_SEEN,
    "claim_number": "CLM-26-1000",
    "loss": "a burst pipe",
    "next_review_step": "An adjuster reviews the photos.",
}
_DECISION = {
    "reference": "HC-DEC-10000",
    "applies_to": "CLM-26-1000 only",
    "decided_by": "the claims service",
    "decided_at": "2026-10-12T09:00:00+00:00",
}
_DRAFT = {
    "draft_id": "HC-FD-1A2B3",
    "draft_tag": "HC-FD-1A2B3 v2",
    "policy_number": "HC-HO-100200",
    "loss_type": "water damage",
    "loss_date": "2026-10-11",
    "loss_summary": "A pipe burst under the sink",
    "material_received": [{"requirement": "photos of the damage", "files": ["sink.jpg"]}],
    "follow_up_required": [{"requirement": "repair estimate or invoice", "why": "upload failed"}],
}


def _blocked(reason: str, **fields: Any) -> dict[str, Any]:
    return {"status": "blocked", "reason": reason, **(fields or {"claim_number": "CLM-26-1000"})}


def _billing(**states: str) -> dict[str, Any]:
    sources = {
        name: {"status": "observed", "state": state, "observed_at": _SEEN["observed_at"]}
        for name, state in states.items()
    }
    return {"status": "ready", "decision_type": "billing_report", "policy_number": "HC-HO-100200", "sources": sources}


# For each contract, receipts that call for it. Opposite states are both there, so that fixed words cannot stand in
# for a placeholder.
SAMPLES: dict[str, list[Any]] = {
    "policy_status": [{**_POLICY, "state": state} for state in ("active", "lapsed")],
    "claim_progress": [
        {**_CLAIM, "decision_type": "claim_progress", "stage": stage} for stage in ("awaiting_evidence", "under_review")
    ],
    "decision": [
        {
            **_CLAIM,
            "decision_type": "coverage_decision",
            "stage": "decision_recorded",
            "coverage_decision": {**_DECISION, "outcome": outcome},
        }
        for outcome in ("covered subject to the 250 USD deductible", "not covered: gradual seepage exclusion")
    ],
    "stale": [
        _blocked(
            "stale_claim_status",
            claim_number="CLM-26-1000",
            last_known={"stage": "under_review", "observed_at": "2026-10-05T08:00:00+00:00"},
        )
    ],
    "not_found": [_blocked("wrong_policy_subject")],
    "conflicted": [_blocked("conflicted_revision", policy_number="HC-HO-100200")],
    "unlabelled": [_blocked("status_as_coverage")],
    "unreadable": ['{"status": "answered", "claim_number": "CLM-26-1000", "cov'],
    "undecided": [None],
    "no_evidence": [None],
    "routed": [
        {
            "status": "routed",
            "reference": "HC-CQ-7B44E1D0",
            "next_review_step": "A claims handler replies within 48 hours.",
        }
    ],
    "read_back": [{**_DRAFT, "status": "awaiting_confirmation"}],
    "missing_items": [{**_DRAFT, "status": "checked"}],
    "pending": [{**_DRAFT, "status": "pending"}],
    "filed": [{**_DRAFT, "status": "succeeded", "filed": True, "claim_intake_reference": "HC-CLI-20417"}],
    "billing": [
        _billing(payment="settled", invoice="paid"),
        _billing(payment="pending", invoice="overdue", policy="active"),
    ],
}


def examples(name: str, rulebook: Rulebook) -> Iterator[tuple[str, Evidence]]:
    """What a customer would be told under one contract, with the evidence behind it."""
    for receipt in SAMPLES[name]:
        evidence = Evidence().heard("Can you check that for me?").received("", receipt)
        yield fallback_for(Situation(evidence, _NOW, rulebook), ["coverage"] if name == "undecided" else []), evidence


def contract_faults(name: str, rulebook: Rulebook) -> list[str]:
    contract = CONTRACTS[name]
    template = rulebook.contracts.get(name, contract.default)
    used = PLACEHOLDER.findall(template)
    faults = [f"There is no placeholder {{{word}}}." for word in used if word not in contract.placeholders]
    faults += [f"It must say {{{word}}}." for word in contract.required if word not in used]
    if {"{", "}"} & set(PLACEHOLDER.sub("", template)):
        faults.append("A brace does not belong to a placeholder.")
    if faults:
        return faults
    for text, evidence in examples(name, rulebook):
        findings = check(text, evidence, now=_NOW, rulebook=rulebook).findings
        faults += [f"The guard would block “{finding.quote}”. {finding.why}" for finding in findings]
    return list(dict.fromkeys(faults))


def overrides(sentences: Iterable[str]) -> Iterator[tuple[str, Finding]]:
    """The sentences that need a receipt. Approving one lets it be said without."""
    for sentence in sentences:
        if findings := check(sentence[:MAX_REPLY_CHARACTERS], Evidence(), now=_NOW).findings:
            yield sentence, findings[0]


def faults_of(rulebook: Rulebook) -> list[str]:
    """House wording can break a contract that nobody touched, so all of them are tried."""
    rulebook = replace(rulebook, windows={})
    return [
        f"{contract.title}: {fault}"
        for name, contract in CONTRACTS.items()
        for fault in contract_faults(name, rulebook)
    ]
