"""Response contracts: the templates from which every fallback and read-back is built."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from guards.english.text import sentences

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
# A sentence also starts on a new line, unless the last one leads into it, and after a next step, which ends itself.
_STARTS_A_SENTENCE = re.compile(r"(?<![:,\s])\s*\n|\{next_step\} +(?=[A-Z{])")


@dataclass(frozen=True, slots=True)
class Contract:
    title: str
    default: str
    optional: tuple[str, ...] = ()
    # The language of a message for a customer whom the guard cannot read. It holds no record's facts.
    language: str = ""

    @property
    def placeholders(self) -> list[str]:
        return [*self.required, *self.optional]

    @property
    def required(self) -> list[str]:
        """An edited template must say whatever the default says."""
        return list(dict.fromkeys(PLACEHOLDER.findall(self.default)))


_OFFER = "Would you like me to ask the claims team to look at it?"
CONTRACTS = {
    "policy_status": Contract(
        "Policy status",
        "Policy {policy_number} is {state}, as observed on {observed_at}. A policy's state is not a coverage decision.",
        optional=("product", "status_reference"),
    ),
    "claim_progress": Contract(
        "Claim progress",
        (
            "The stage of claim {claim_number} is “{stage}”, as observed on {observed_at}. "
            "No coverage decision is recorded for {claim_number}."
        ),
        optional=("next_step", "status_reference"),
    ),
    "claim_stage": Contract(
        "Claim stage, from your own tool",
        "The stage of claim {claim_number} is “{stage}”, as observed on {observed_at}.",
        optional=("next_step",),
    ),
    "decision": Contract(
        "Recorded decision",
        "The recorded decision on claim {claim_number} is “{outcome}” (reference {decision_reference}), "
        "as observed on {observed_at}. "
        "It applies to {scope}.",
        optional=("decided_at", "decided_by", "next_step"),
    ),
    "plain_decision": Contract(
        "Recorded decision with no reference or scope",
        "The recorded decision on claim {claim_number} is “{outcome}”, as observed on {observed_at}.",
    ),
    "stale": Contract(
        "Refusal: old observation",
        (
            f"I can't get a current status for {{number}}. As of {{observed_at}}, "
            f"the last known status was “{{last_known}}”. That may have changed. {_OFFER}"
        ),
    ),
    "not_found": Contract(
        "Refusal: not on this account", "I couldn't find {number} on your account. Could you check the number?"
    ),
    "conflicted": Contract(
        "Refusal: conflicted policy",
        (
            "I can't confirm the state of policy {number}, because its records conflict. "
            "Would you like me to ask someone to look at it?"
        ),
    ),
    "unlabelled": Contract(
        "Refusal: no record type", f"I can't give a status for {{number}} from the record I have. {_OFFER}"
    ),
    "unreadable": Contract(
        "Refusal: unreadable record", f"The record could not be read, so I can't give its status. {_OFFER}"
    ),
    "undecided": Contract(
        "Refusal: a loss with no decision in evidence",
        "I can't tell you whether {loss} is covered. Would you like me to pass that question to the claims team?",
    ),
    "no_evidence": Contract("Refusal: nothing to go on", f"I can't confirm that from the records I have. {_OFFER}"),
    "routed": Contract(
        "Handoff", "Your request has been passed to our team. The reference is {reference}.", optional=("next_step",)
    ),
    "answered": Contract("A person's answer to a request", "Here is our team's answer to {reference}: “{answer}”"),
    "read_back": Contract(
        "Read-back",
        "Here is the report I will submit: {loss_type} on {loss_date}, policy {policy_number}. "
        "What you told me happened: “{loss_summary}”. "
        "{material} Draft {draft_tag}. Is that accurate?",
    ),
    "missing_items": Contract("Missing items", "Your report {draft_id} is a draft and is not filed yet. {material}"),
    "pending": Contract(
        "Submission not acknowledged",
        (
            "Your report {draft_id} is not confirmed as filed, because the claims system has not acknowledged it. "
            "Please don't submit it again."
        ),
    ),
    "filed": Contract(
        "Claim filed",
        "Your claim is filed, with reference {intake_reference}. {material} Filing is not a coverage decision.",
    ),
    "billing": Contract(
        "Billing",
        (
            "Billing report for {policy_number}, as of {observed_at}. Payment: {payment}. Invoice: {invoice}. "
            "Policy: {policy}."
        ),
    ),
    "claim_payment": Contract("Claim payment", "Claim payment{details}: {state}."),
    "payment": Contract("Payment of premium", "Premium payment{details}: {state}."),
    "invoice": Contract("Invoice", "Invoice{details}: {state}."),
    "coverage_line": Contract("Line of cover", "Your policy lists {name}{details}."),
    "other": Contract("Any other record", "The status of the {name} is “{state}”."),
    "action_done": Contract("An action that was done", "The record shows this as done: “{did}”."),
    "action_unconfirmed": Contract(
        "Refusal: an action that no result shows",
        "I can't confirm that from the records I have. Would you like me to ask someone to take care of it?",
    ),
    "terms": Contract(
        "Refusal: terms that no passage gives",
        "I don't have those terms in front of me, and I don't want to guess. "
        "Would you like me to ask someone who can tell you?",
    ),
    "in_spanish": Contract(
        "Another language: Spanish",
        "Lo siento, no puedo darle una respuesta verificada en español. ¿Quiere que le atienda una persona? "
        "En caso de emergencia, llame al {emergency_number}.",
        language="es",
    ),
    "in_french": Contract(
        "Another language: French",
        "Désolé, je ne peux pas vous donner de réponse vérifiée en français. Souhaitez-vous parler à une personne ? "
        "En cas d'urgence, appelez le {emergency_number}.",
        language="fr",
    ),
}

# For when the guard itself cannot run.
LAST_RESORT = CONTRACTS["no_evidence"].default


def render(name: str, /, templates: Mapping[str, str], **values: str) -> str:
    """Fill named placeholders. Nothing is evaluated, and a value that holds braces stays as it is."""
    contract = CONTRACTS[name]
    template = templates.get(name) or contract.default
    if lacking := {word for word in contract.optional if not values.get(word, "").strip()}:
        template = _without(lacking, template, contract)
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), template).strip()


def _without(lacking: set[str], template: str, contract: Contract) -> str:
    """Leave out each sentence that would have a hole. If that loses what must be said, the built-in wording serves."""
    if lacking.isdisjoint(PLACEHOLDER.findall(template)):
        return template
    kept = "".join(one for one in _sentences_of(template) if lacking.isdisjoint(PLACEHOLDER.findall(one)))
    return kept if set(contract.required) <= set(PLACEHOLDER.findall(kept)) else contract.default


def _sentences_of(template: str) -> list[str]:
    """Each with the space that follows it, so that together they are the template."""
    lower_case = "".join(character.lower()[0] for character in template).replace("”", '"')
    starts = {start for start, _ in sentences(lower_case)}
    starts |= {match.end() for match in _STARTS_A_SENTENCE.finditer(template)}
    return [template[start:end] for start, end in pairwise(sorted({0, *starts, len(template)}))]
