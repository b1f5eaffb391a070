"""What has become of a request that was passed on."""

from typing import Any

from guards.receipts import RequestReceipt
from harborconsole.conversations.answers import claim_receipt
from harborconsole.conversations.models import Handoff
from harborconsole.conversations.tools.base import Asked, Receipt, Tool, ToolContext, not_on_account
from harborconsole.reviews.models import Item, State
from harborconsole.reviews.problems import key_of


class GetRequestStatus(Tool):
    """Whether a question or a callback has been answered, by the reference that the customer was given.

    Repeat `answer` word for word.
    """

    reference: Asked

    def run(self, context: ToolContext) -> Receipt:
        handoff = Handoff.objects.filter(reference=self.reference, conversation__account=context.account.number).first()
        if handoff is None:
            return not_on_account(reference=self.reference)
        fields: Receipt = {"status": "open", "answer": None, "coverage_decision": None}
        if handoff.kind == Handoff.Kind.QUESTION:
            fields["loss_description"] = handoff.description
        # A sandbox's requests have no items.
        if item := Item.objects.filter(key=key_of(handoff.kind, handoff.pk)).first():
            fields |= _answered(item) | _decided(item, context)
        return RequestReceipt(
            decision_type="request_status", reference=handoff.reference, kind=handoff.kind, **fields
        ).written()


def _answered(item: Item) -> Receipt:
    if answer := item.answers.last():
        return {"status": "answered", "answer": answer.text, "answered_at": answer.at}
    if item.state == State.RESOLVED:
        return {"status": "answered", "next_review_step": "The team has finished with this request."}
    return {}


def _decided(item: Item, context: ToolContext) -> Receipt:
    """A decision that has since been replaced is not given. The claim's receipt has the ones that stand."""
    claim: Any = item.decision_reference and claim_receipt(item, rules=context.rules, now=context.now)
    if not claim:
        return {}
    seen = claim.get("last_known", claim)
    standing = filter(None, seen.get("coverage_decisions") or [seen.get("coverage_decision")])
    own = next((one for one in standing if one["reference"] == item.decision_reference), None)
    return {"claim": claim, "coverage_decision": own}
