from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import Http404, HttpRequest
from django.utils import timezone
from ninja import Path, Query, Router
from pydantic import BaseModel, Field, StrictInt, StringConstraints

from guards import Verdict
from harborconsole.api.auth import Key, key_of
from harborconsole.api.base import get, post
from harborconsole.api.idempotency import once, once_prepared
from harborconsole.audit.history import history_of
from harborconsole.conversations import answers
from harborconsole.core.errors import RefusedError
from harborconsole.records.inputs import Name, Sentence
from harborconsole.reviews import actions
from harborconsole.reviews.models import UNRESOLVED, Item, ItemOutcome, Queue, QueueSettings, State, Team
from harborconsole.staff.models import Scope
from harborconsole.studio.versions import live_rules

router = Router(auth=Key(Scope.REVIEWS))

PAGE_SIZE = 100
ItemId = Annotated[int, Path(ge=1, le=2**63 - 1)]
_PLAIN_FIELDS = (
    "id",
    "version",
    "queue",
    "kind",
    "title",
    "rule",
    "wording",
    "account",
    "reference",
    "standing",
    "state",
    "outcome",
    "opened_at",
    "due_at",
)


class ItemOut(BaseModel):
    id: int
    version: int
    queue: Queue
    kind: str
    title: str
    rule: str
    wording: str
    account: str
    reference: str
    conversation: str | None
    request_reference: str | None
    standing: str
    urgency: Literal["urgent", "normal", "low"]
    state: State
    outcome: str
    team: str | None
    assignee: str | None
    opened_at: datetime
    due_at: datetime


class ItemPage(BaseModel):
    count: int
    items: list[ItemOut]


class HistoryOut(BaseModel):
    at: datetime
    action: str
    by: str
    summary: str
    note: str


class ItemWithHistory(ItemOut):
    history: list[HistoryOut]


class ActionIn(BaseModel):
    version: StrictInt | None = Field(
        None, description="If given, the action is refused with 409 unless the item is still at this version."
    )


class RouteIn(ActionIn):
    team: Name | None = Field(None, description="A team's slug. The default is the queue's default team.")
    note: Annotated[str, Field(max_length=1000)] = ""


class ResolveIn(ActionIn):
    outcome: ItemOutcome
    reason: Sentence


class AnswerIn(ActionIn):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=answers.MAX_CHARACTERS)]
    overrule: Sentence | None = Field(None, description="Why to give it though the guard would block it.")


def _item(item_id: int) -> Item:
    if item := Item.objects.filter(pk=item_id).first():
        return item
    raise Http404(f"item_id: There is no item {item_id}.")


def _answer(item: Item) -> dict[str, Any]:
    people = {"team": item.team and item.team.slug, "assignee": item.assignee and item.assignee.username}
    customers = {
        "conversation": item.conversation and item.conversation.name,
        "request_reference": item.request_reference or None,
        "urgency": item.get_urgency_display().lower(),
    }
    return {name: getattr(item, name) for name in _PLAIN_FIELDS} | people | customers


@get(router, "/reviews", ItemPage)
def list_items(
    request: HttpRequest, queue: Queue | None = None, page: Annotated[int, Query(ge=1, le=10**9)] = 1
) -> Any:
    """Unresolved items, oldest first, a hundred to a page."""
    items = Item.objects.filter(state__in=UNRESOLVED, queue__in=[queue] if queue else Queue.values)
    shown = items.select_related("team", "assignee", "conversation").order_by("pk")[
        (page - 1) * PAGE_SIZE : page * PAGE_SIZE
    ]
    return {"count": items.count(), "items": [_answer(item) for item in shown]}


@get(router, "/reviews/{item_id}", ItemWithHistory)
def read_item(request: HttpRequest, item_id: ItemId) -> Any:
    item = _item(item_id)
    return _answer(item) | {"history": list(history_of([item]).values(*HistoryOut.model_fields))}


@post(router, "/reviews/{item_id}/route", ItemOut)
def route_item(request: HttpRequest, item_id: ItemId, body: RouteIn) -> Any:
    def route() -> dict[str, Any]:
        item = _item(item_id)
        team = (
            Team.objects.filter(slug=body.team).first()
            if body.team
            else QueueSettings.objects.get(queue=item.queue).default_team
        )
        if team is None:
            raise RefusedError("team", f"Must be one of {', '.join(Team.objects.values_list('slug', flat=True))}.")
        actions.route(
            item=item, version=_seen(body, item), team=team, note=body.note, by=key_of(request), now=timezone.now()
        )
        return _answer(item)

    return once(request, route)


@post(router, "/reviews/{item_id}/resolve", ItemOut)
def resolve_item(request: HttpRequest, item_id: ItemId, body: ResolveIn) -> Any:
    def resolve() -> dict[str, Any]:
        item = _item(item_id)
        actions.resolve(
            item=item,
            version=_seen(body, item),
            outcome=body.outcome,
            reason=body.reason,
            by=key_of(request),
            now=timezone.now(),
        )
        return _answer(item)

    return once(request, resolve)


@post(router, "/reviews/{item_id}/answer", ItemOut)
def answer_item(request: HttpRequest, item_id: ItemId, body: AnswerIn) -> Any:
    """A person's answer to the customer. Overruling the guard needs the scope `decisions` too."""
    key, now = key_of(request), timezone.now()

    def answer(verdict: Verdict) -> dict[str, Any]:
        item = _item(item_id)
        answers.give_answer(
            item=item,
            version=_seen(body, item),
            text=body.text,
            verdict=verdict,
            overrule=body.overrule or "",
            may_overrule=Scope.DECISIONS in key.scopes,
            by=key,
            now=now,
        )
        return _answer(item)

    return once_prepared(
        request,
        prepare=lambda: answers.verdict_on(body.text, item=_item(item_id), rules=live_rules(), now=now),
        act=answer,
    )


def _seen(body: ActionIn, item: Item) -> int:
    return item.version if body.version is None else body.version
