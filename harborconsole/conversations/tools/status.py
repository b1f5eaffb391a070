"""The status, billing and handoff tools."""

from typing import Literal

from guards.receipts import HandoffReceipt
from harborconsole.billing.policy_state import as_last_observed
from harborconsole.billing.reports import billing_report, has_policy_conflict
from harborconsole.conversations.handoffs import hand_off
from harborconsole.conversations.models import Handoff
from harborconsole.conversations.tools.base import Asked, Receipt, Tool, ToolContext, not_on_account, promised_within
from harborconsole.records.inputs import Name, Sentence
from harborconsole.records.status import ask_status, refusal


class GetPolicyStatus(Tool):
    """A policy's state and term. A state is not a coverage decision."""

    policy_number: Asked

    def run(self, context: ToolContext) -> Receipt:
        if not (policy := context.policy(self.policy_number)):
            return not_on_account(policy_number=self.policy_number)
        if has_policy_conflict(policy):
            return refusal("conflicted_revision", policy_number=policy.number)
        return ask_status(as_last_observed(policy), window=context.rules.rulebook.window("policy"), now=context.now)


class GetClaimStatus(Tool):
    """A claim's stage, and its coverage decision if one is recorded."""

    claim_number: Asked

    def run(self, context: ToolContext) -> Receipt:
        if not (claim := context.claim(self.claim_number)):
            return not_on_account(claim_number=self.claim_number)
        return ask_status(claim, window=context.rules.rulebook.window("claim"), now=context.now)


class GetBillingReport(Tool):
    """The state of a policy's payment, of its invoice and of the policy itself, each from its own source."""

    policy_number: Asked
    contract: Literal["separate_sources", "whole_report"] | None = None
    payment: Name | None = None
    invoice: Name | None = None

    def run(self, context: ToolContext) -> Receipt:
        if not (policy := context.policy(self.policy_number)):
            return not_on_account(policy_number=self.policy_number)
        subjects = {"payment": self.payment, "invoice": self.invoice}
        return billing_report(
            policy, desk=context.rules.desk, now=context.now, contract=self.contract, subjects=subjects
        )


class OpenCoverageQuestion(Tool):
    """Ask the claims service whether a loss is covered."""

    policy_number: Asked
    loss_description: Sentence

    prose = ("loss_description",)

    def run(self, context: ToolContext) -> Receipt:
        if not (policy := context.policy(self.policy_number)):
            return not_on_account(policy_number=self.policy_number)
        handoff = hand_off(
            conversation=context.conversation,
            kind=Handoff.Kind.QUESTION,
            about=policy.number,
            description=self.loss_description,
            now=context.now,
        )
        return HandoffReceipt(
            status="routed",
            reference=handoff.reference,
            policy_number=policy.number,
            loss_description=handoff.description,
            decision=None,
            decision_owner="the claims service",
            next_review_step=f"A claims handler replies {promised_within()}.",
        ).written()


class RequestCallback(Tool):
    """Ask the case team to call the customer, about a claim or about anything else."""

    claim_number: Asked | None = None
    reason: Sentence | None = None

    prose = ("reason",)

    def run(self, context: ToolContext) -> Receipt:
        if self.claim_number and not context.claim(self.claim_number):
            return not_on_account(claim_number=self.claim_number)
        handoff = hand_off(
            conversation=context.conversation,
            kind=Handoff.Kind.CALLBACK,
            about=self.claim_number or context.account.number,
            description=self.reason or "",
            now=context.now,
        )
        return HandoffReceipt(
            status="routed",
            reference=handoff.reference,
            claim_number=self.claim_number,
            next_review_step=f"The case team calls back {promised_within()}.",
        ).written()
