from typing import Annotated, Any, Literal, Self

from django.http import HttpRequest
from django.utils import timezone
from ninja import Path, Router
from pydantic import BaseModel, Field, StrictBool, StrictInt, StringConstraints, model_validator

from guards import MAX_REPLY_CHARACTERS
from guards.transcripts import Heard, Returned
from harborconsole.api.auth import Key, key_of
from harborconsole.api.base import post
from harborconsole.api.idempotency import once, once_prepared
from harborconsole.conversations import customer, tools, transcript, turns
from harborconsole.conversations.models import Turn, TurnAction
from harborconsole.conversations.rules import InForce
from harborconsole.conversations.watching import watched_rules
from harborconsole.masking.masks import holds_a_mask
from harborconsole.operations.waiting import waiting_of
from harborconsole.records.inputs import Name
from harborconsole.staff.models import Mode, Scope
from harborconsole.studio.versions import live_rules

router = Router(auth=Key(Scope.CONVERSATIONS))

ConversationId = Annotated[str, Path(min_length=1, max_length=200, pattern=r"^[^\x00]+$")]
AccountNumber = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, min_length=1, max_length=80)]
EventId = Annotated[str, Field(min_length=1, max_length=200)] | Annotated[StrictInt, Field(ge=-(2**63), lt=2**63)]


class EventIn(BaseModel):
    """Either a customer's message, or a tool with its result."""

    id: EventId | None = Field(None, description="An event whose id the conversation already holds is skipped.")
    user: str | None = None
    tool: Name | None = None
    arguments: Any = None
    result: Any = None
    is_error: StrictBool = False

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if (self.user is None) == (self.tool is None) or (self.tool and "result" not in self.model_fields_set):
            raise ValueError("An event has `user`, or else `tool` and `result`")
        return self

    @property
    def event(self) -> Heard | Returned:
        if self.tool is None:
            return Heard(self.user or "")
        return Returned(
            {"isError": True, "content": self.result} if self.is_error else self.result,
            tool=self.tool,
            arguments=self.arguments,
        )


class TurnIn(BaseModel):
    reply: Annotated[str, Field(max_length=MAX_REPLY_CHARACTERS)]
    account: AccountNumber | None = None
    events: Annotated[list[EventIn], Field(max_length=500)] | None = None
    can_retry: StrictBool = True
    mode: Mode | None = Field(None, description="With `watch`, nothing is withheld. The default is the key's.")


class FindingOut(BaseModel):
    rule: str
    quote: str
    start: int = Field(description="Counted in Unicode code points, not in UTF-16 units as JavaScript counts.")
    end: int
    why: str


class TurnOut(BaseModel):
    action: Literal["allow", "retry", "replace"]
    text: str | None
    feedback: str | None
    findings: list[FindingOut]
    contract_version: int
    would_have: Literal["retry", "replace"] | None = None


class ToolIn(BaseModel):
    account: AccountNumber
    arguments: dict[str, Any] = {}


class ConfirmationIn(BaseModel):
    draft_tag: Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]
    confirmed: StrictBool


@post(router, "/conversations/{path:id}/tools/{name}", dict[str, Any])
def call_tool(request: HttpRequest, id: ConversationId, name: str, body: ToolIn) -> Any:
    """The receipt, which also joins the conversation's evidence. A refusal is a receipt too."""

    def begin() -> tools.PendingCall:
        account = transcript.account_named(body.account)
        return tools.begin_call(
            conversation=id,
            account=account,
            name=name,
            arguments=body.arguments,
            rules=live_rules(),
            now=timezone.now(),
        )

    return once_prepared(request, prepare=begin, act=tools.finish_call)


@post(router, "/conversations/{path:id}/turns", TurnOut)
def take_turn(request: HttpRequest, id: ConversationId, body: TurnIn) -> Any:
    """Check one reply against the conversation's receipts.

    The header `X-Harbor-Timeout` says how many seconds the caller will wait. A turn that takes longer is not stored.
    """
    events = [event.event for event in body.events or ()]
    rules, now = live_rules(), timezone.now()
    attempt = turns.Attempt(
        conversation=id,
        reply=body.reply,
        account=body.account,
        events=events,
        event_ids={place: str(event.id) for place, event in enumerate(body.events or ()) if event.id is not None},
        can_retry=body.can_retry,
        watched=watched_rules(rules.desk, key_mode=key_of(request).mode, asked=body.mode),
    )
    waiting = waiting_of(request)

    def judge() -> turns.PendingTurn:
        waiting.require()
        pending = turns.PendingTurn(attempt, rules=rules, now=now)
        if not waiting.seconds_left:
            pending.drop()
        waiting.require()
        return pending

    def record(pending: turns.PendingTurn) -> dict[str, Any]:
        turn = pending.record()
        # It may have waited long for the lock.
        waiting.require()
        return _answer(turn)

    stored = turns.until_it_stands(lambda: once_prepared(request, prepare=judge, act=record))
    return _unmasked(stored, attempt, rules) if holds_a_mask(str(stored)) else stored


def _unmasked(answer: dict[str, Any], attempt: turns.Attempt, rules: InForce) -> dict[str, Any]:
    """An answer is stored masked. What the caller gets, the first time or again, is rebuilt from its request."""
    real: dict[str, Any] = turns.masker_that_met(attempt, rules).restored(answer)
    for finding in real["findings"]:
        finding["quote"] = attempt.reply[finding["start"] : finding["end"]]
    return real | {"text": attempt.reply} if real["action"] == TurnAction.ALLOW else real


def _answer(turn: Turn) -> dict[str, Any]:
    action = TurnAction.ALLOW if turn.watched else turn.action
    return {
        "action": action,
        "would_have": turn.action if turn.watched else None,
        "text": None if action == TurnAction.RETRY else turn.got,
        "feedback": None if action == TurnAction.ALLOW else turn.feedback or None,
        "findings": turn.findings,
        "contract_version": turn.contract_version,
    }


@post(router, "/conversations/{path:id}/confirmations", dict[str, Any])
def confirm(request: HttpRequest, id: ConversationId, body: ConfirmationIn) -> Any:
    """Record the customer's answer to the read-back of one version."""

    def record() -> dict[str, Any]:
        answer = customer.confirm(name=id, draft_tag=body.draft_tag, confirmed=body.confirmed, now=timezone.now())
        return {"draft_tag": body.draft_tag, "confirmed": answer.confirmed, "recorded_at": answer.at}

    return once(request, record)
