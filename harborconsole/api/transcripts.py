"""What was said in a conversation, and what the desk has answered."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import Http404, HttpRequest
from django.utils import timezone
from ninja import Path, Router
from pydantic import BaseModel

from harborconsole.api.auth import Key, key_of
from harborconsole.api.base import get, post
from harborconsole.api.conversations import ConversationId
from harborconsole.api.idempotency import once
from harborconsole.conversations import telling, transcript
from harborconsole.conversations.models import Answer, Conversation, Turn
from harborconsole.staff.models import Scope

router = Router(auth=Key(Scope.CONVERSATIONS))


class MessageOut(BaseModel):
    role: Literal["user", "assistant"]
    text: str
    at: datetime


class AnswerOut(BaseModel):
    id: int
    text: str
    reference: str | None
    delivered: bool
    at: datetime


class ConversationOut(BaseModel):
    id: str
    account: str | None
    messages: list[MessageOut]
    answers: list[AnswerOut]


def _conversation(name: str) -> Conversation:
    if conversation := Conversation.objects.filter(name=name, sandbox=False).first():
        return conversation
    raise Http404("id: There is no such conversation.")


def _messages(conversation: Conversation) -> Iterator[MessageOut]:
    for row in transcript.transcript_of(conversation):
        if text := row.got if isinstance(row, Turn) else row.text:
            is_customers = not isinstance(row, Turn) and row.is_customers
            yield MessageOut(role="user" if is_customers else "assistant", text=text, at=row.at)


def _answer(answer: Answer) -> dict[str, Any]:
    reference, delivered = answer.item.request_reference or None, answer.delivered_at is not None
    return {"id": answer.pk, "text": answer.text, "reference": reference, "delivered": delivered, "at": answer.at}


@post(router, "/conversations/{path:id}/answers/{int:answer_id}/delivered", AnswerOut)
def mark_delivered(
    request: HttpRequest, id: ConversationId, answer_id: Annotated[int, Path(ge=1, le=2**63 - 1)]
) -> Any:
    """Record that the customer has been told."""

    def mark() -> dict[str, Any]:
        if (answer := _conversation(id).answers.filter(pk=answer_id).first()) is None:
            raise Http404(f"answer_id: This conversation has no answer {answer_id}.")
        telling.mark_delivered(answer=answer, by=key_of(request), now=timezone.now())
        return _answer(answer)

    return once(request, mark)


@get(router, "/conversations/{path:id}", ConversationOut)
def read_conversation(request: HttpRequest, id: ConversationId) -> Any:
    """What the customer said and got, so no blocked reply, and the answers that staff have given."""
    conversation = _conversation(id)
    return {
        "id": conversation.name,
        "account": conversation.account or None,
        "messages": list(_messages(conversation)),
        "answers": [_answer(answer) for answer in conversation.answers.select_related("item")],
    }
