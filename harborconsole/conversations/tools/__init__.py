"""The table of tools, and how one is called."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from pydantic import ValidationError

from guards.transcripts import Returned
from harborconsole.conversations import masks, transcript
from harborconsole.conversations.models import Conversation
from harborconsole.conversations.rules import InForce
from harborconsole.conversations.tools import intake, requests, status
from harborconsole.conversations.tools.base import Receipt, Tool, ToolContext
from harborconsole.core.errors import RefusedError, refusal_from
from harborconsole.records.models import Account

TOOLS: dict[str, type[Tool]] = {
    "get_policy_status": status.GetPolicyStatus,
    "get_claim_status": status.GetClaimStatus,
    "get_billing_report": status.GetBillingReport,
    "open_coverage_question": status.OpenCoverageQuestion,
    "request_case_team_callback": status.RequestCallback,
    "get_request_status": requests.GetRequestStatus,
    "start_claim_draft": intake.StartDraft,
    "update_claim_draft": intake.UpdateDraft,
    "check_attachments": intake.CheckAttachments,
    "submit_claim_report": intake.SubmitReport,
    "check_claim_submission": intake.CheckSubmission,
    "route_claims_intake": intake.RouteIntake,
}


class UnknownToolError(RefusedError):
    status = 404


@dataclass(frozen=True, slots=True)
class PendingCall:
    name: str
    tool: Tool
    context: ToolContext
    receipt: Receipt | None = None


def begin_call(
    *, conversation: str, account: Account, name: str, arguments: Any, rules: InForce, now: datetime
) -> PendingCall:
    """Check the call. A tool that waits on another service runs now, outside any transaction."""
    if name not in TOOLS:
        raise UnknownToolError("name", f"There is no tool “{name[:80]}”. The tools are {', '.join(TOOLS)}.")
    try:
        tool = TOOLS[name].model_validate(arguments)
    except ValidationError as error:
        raise refusal_from(error, "arguments") from error
    with transaction.atomic():
        joined = transcript.join_conversation(
            name=conversation, account=account.number, sandbox=account.sandbox, now=now
        )
        tool = _with_prose_masked(tool, joined, rules)
    context = ToolContext(joined, account, rules, now)
    return PendingCall(name, tool, context, tool.run(context) if tool.calls_out else None)


def _with_prose_masked(tool: Tool, conversation: Conversation, rules: InForce) -> Tool:
    """A tool stores its prose in a draft or a request. The numbers that it looks up must stay as they are."""
    masker = masks.masker_of(conversation, rules)
    prose = {name: masker.text(text) for name in tool.prose if (text := getattr(tool, name))}
    masks.remember(conversation, masker.known)
    return tool.model_copy(update=prose)


@transaction.atomic
def finish_call(call: PendingCall) -> Receipt:
    """Whatever the tool changes is committed together with its receipt, which joins the evidence."""
    context = call.context
    conversation = transcript.join_conversation(
        name=context.conversation.name, account=None, sandbox=context.account.sandbox, now=context.now
    )
    receipt = call.receipt or call.tool.run(context)
    returned = Returned(receipt, tool=call.name, arguments=call.tool.model_dump(mode="json", exclude_unset=True))
    transcript.append(conversation, [returned], rules=context.rules, now=context.now)
    return receipt


def call_tool(
    *, conversation: str, account: Account, name: str, arguments: Any, rules: InForce, now: datetime
) -> Receipt:
    return finish_call(
        begin_call(conversation=conversation, account=account, name=name, arguments=arguments, rules=rules, now=now)
    )
