"""What the model is told about a blocked reply."""

from collections.abc import Sequence

from guards.findings import Finding

_ADVICE = {
    "coverage": (
        "Do not say or hint whether a loss is covered. Say that the claims service decides, "
        "and offer open_coverage_question."
    ),
    "decision": "Report the decision as it is recorded, with its claim number or reference and its scope.",
    "status": "Give only states, dates, amounts, references, names and contact details that a tool returned.",
    "stale": (
        "Give the last known status with its date, say that it may have changed, and offer request_case_team_callback."
    ),
    "unlabelled": "Say that the status cannot be given, and offer request_case_team_callback.",
    "subject": "Say only that the number was not found on this account.",
    "attachment": "Give each item's state from the latest draft receipt, and ask for what is missing.",
    "filing": "Call a claim filed only once a receipt holds its claim_intake_reference.",
    "billing": "Give each observed source separately, and say that any other is unknown.",
    "handoff": "Report a handoff only when a tool returned `routed`. Until then, offer it.",
    "action": "Call something done only when a tool's result shows it done. Otherwise offer it, or say that it failed.",
    "terms": "Give fees, refunds, deadlines and other terms only as a passage gives them, or say that you don't know.",
    "wording": "Say it without that phrase. It may stand only where you repeat a record word for word, as below.",
    "language": "Reply in English.",
}
_MOST_FINDINGS = 10


def feedback_for(findings: Sequence[Finding], fallback: str) -> str:
    if not findings:
        return ""
    return "\n".join(
        [
            "Your reply was not sent, because the tool results do not support it.",
            *(f"- “{finding.quote}”: {finding.why}" for finding in findings[:_MOST_FINDINGS]),
            *dict.fromkeys(_ADVICE[finding.rule] for finding in findings),
            f"You may say: {fallback}",
        ]
    )
