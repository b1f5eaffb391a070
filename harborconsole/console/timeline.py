"""Everything that was said, received, confirmed, filed, decided and routed on one claim."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse

from guards.phrasing import day, spoken
from harborconsole.audit.history import history_of, key_of
from harborconsole.conversations import transcript
from harborconsole.conversations.models import Entry, Handoff, Mention, Turn
from harborconsole.intake.models import Draft, Upload
from harborconsole.records.models import Claim
from harborconsole.reviews.models import Item

_KINDS = {"draft.answered": "Answered", "draft.filed": "Filed", "claim.decided": "Decided", "review.routed": "Routed"}
_SUBJECTS = {"file": "File", "draft": "Draft", "claim": "Claim", "review": "Review", "turn": "Review"}


@dataclass(frozen=True, slots=True)
class Happening:
    at: datetime
    kind: str
    by: str
    text: str
    note: str = ""
    url: str = ""


def timeline_of(claim: Claim) -> list[Happening]:
    drafts = list(Draft.objects.filter(submission__reference=claim.number, account=claim.account_id))
    numbers = [claim.number, *(draft.number for draft in drafts)]
    items = list(Item.objects.filter(reference__in=numbers))
    conversations = {
        *Mention.objects.filter(reference__in=numbers, conversation__sandbox=False).values_list(
            "conversation", flat=True
        ),
        *Handoff.objects.filter(
            pk__in=[0, *(item.subject_id for item in items if item.kind in Handoff.Kind.values)]
        ).values_list("conversation", flat=True),
    }
    happenings = [*_said(conversations), *_observed(claim), *_recorded(claim, drafts, items)]
    return sorted(happenings, key=lambda happening: happening.at)


def _said(conversations: set[int]) -> Iterator[Happening]:
    for row in transcript.in_order(
        Entry.objects.filter(conversation__in=conversations), Turn.objects.filter(conversation__in=conversations)
    ):
        url = reverse("conversation", args=[row.conversation_id])
        if isinstance(row, Entry):
            yield Happening(
                row.at,
                "Tool call" if row.is_result else "Said",
                "The customer" if row.is_customers else "The assistant",
                spoken(str(row)),
                url=url,
            )
            continue
        if not row.allowed:
            yield Happening(
                row.at,
                "Watched" if row.watched else "Blocked",
                "The guard",
                f"{'Would have been blocked' if row.watched else 'Not sent'}: “{row.reply}”",
                row.found[0].why,
                reverse("reply", args=[row.pk]),
            )
        if row.got:
            yield Happening(row.at, "Said", "The assistant", row.got, url=url)


def _observed(claim: Claim) -> Iterator[Happening]:
    for seen in claim.observations.all():
        yield Happening(
            seen.recorded_at,
            "Observed",
            seen.recorded_by,
            f"Stage: {spoken(seen.state)}",
            f"As of {day(seen.observed_at)}" + ("" if seen.source == seen.recorded_by else f", from {seen.source}"),
        )


def _recorded(claim: Claim, drafts: list[Draft], items: list[Item]) -> Iterator[Happening]:
    item_of = {key_of(item): item for item in items}
    for event in history_of([claim, *drafts, *Upload.objects.filter(draft__in=drafts), *items]):
        kind, item = _KINDS.get(event.action) or _SUBJECTS[event.action.partition(".")[0]], item_of.get(event.subject)
        text = f"Item {item}, “{item.title}”: {event.summary}" if item else event.summary
        yield Happening(event.at, kind, event.by, text, event.note, reverse("item", args=[item.pk]) if item else "")
