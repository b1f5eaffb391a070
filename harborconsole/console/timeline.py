"""Everything that was said, received, confirmed, filed, decided and routed on one claim."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Q
from django.urls import reverse

from guards.phrasing import moment, spoken
from harborconsole.audit.history import history_of, key_of
from harborconsole.audit.models import Event
from harborconsole.conversations import transcript
from harborconsole.conversations.models import Conversation, Entry, Mention, Turn
from harborconsole.core.text import storable
from harborconsole.intake.models import Draft, Upload
from harborconsole.records.models import Account, Claim
from harborconsole.reviews.models import Item

HEADINGS = ("When", "What", "By", "Detail", "Note", "Conversation", "Result")
_KINDS = {
    "draft.answered": "Answered",
    "draft.filed": "Filed",
    "review.routed": "Routed",
    "review.answered": "Answered",
    "review.told": "Told",
    "turn.marked": "Marked",
}
_SUBJECTS = {"file": "File", "draft": "Draft", "review": "Review"}


@dataclass(frozen=True, slots=True)
class Happening:
    at: datetime
    kind: str
    by: str
    text: str
    note: str = ""
    url: str = ""
    conversation: str = ""
    # A tool's result, as it came.
    result: str = ""

    @property
    def cells(self) -> tuple[object, ...]:
        return self.at, self.kind, self.by, self.text, self.note, self.conversation, self.result


@dataclass(frozen=True)
class ClaimFile:
    """A claim that was filed with an outside claims system has a report here, but no record."""

    number: str
    account: Account
    claim: Claim | None
    drafts: list[Draft]

    @classmethod
    def of(cls, number: str) -> "ClaimFile | None":
        claims = Claim.objects.select_related("account", "policy", "current", "decision")
        claim = claims.filter(number=number, sandbox=False).first()
        reports = Draft.objects.filter(submission__reference=number, account__sandbox=False)
        drafts = list(
            (reports.filter(account=claim.account_id) if claim else reports).select_related("account", "policy")
        )
        about = claim or next(iter(drafts), None)
        return cls(number, about.account, claim, drafts) if about else None

    @property
    def subject(self) -> Claim | Draft:
        """What an entry in the access record names."""
        return self.claim or self.drafts[0]

    @cached_property
    def uploads(self) -> list[Upload]:
        return list(Upload.objects.filter(draft__in=self.drafts).select_related("document"))

    def timeline(self) -> list[Happening]:
        numbers = [self.number, *(draft.number for draft in self.drafts)]
        items = list(Item.objects.filter(reference__in=numbers, account__in=["", self.account.number]))
        naming = Q(pk__in=Mention.objects.filter(reference__in=numbers).values("conversation"))
        concerned = naming | Q(pk__in=[0, *filter(None, (item.conversation_id for item in items))])
        # Another customer who types this number is no part of the claim.
        ours = Conversation.objects.filter(concerned, sandbox=False, account__in=["", self.account.number])
        names = dict(ours.values_list("pk", "name"))
        turns = list(Turn.objects.filter(conversation__in=[0, *names]))
        rows = transcript.in_order(Entry.objects.filter(conversation__in=[0, *names]), turns)
        said = [one for row in rows for one in _said(row, names[row.conversation_id])]
        happenings = [*said, *self._recorded(items, turns), *(_observed_and_decided(self.claim) if self.claim else ())]
        return sorted(happenings, key=lambda happening: happening.at)

    def _recorded(self, items: list[Item], turns: list[Turn]) -> Iterator[Happening]:
        other_items = Item.objects.filter(pk__in=[0, *filter(None, (turn.item_id for turn in turns))])
        item_of = {key_of(item): item for item in (*items, *other_items)}
        urls = {key: reverse("item", args=[item.pk]) for key, item in item_of.items()}
        urls |= {key_of(turn): reverse("reply", args=[turn.pk]) for turn in turns}
        urls |= {key_of(draft): reverse("draft", args=[draft.number]) for draft in self.drafts}
        urls |= {key_of(one): reverse("file", args=[one.file_id]) for one in self.uploads if one.can_be_opened}
        subjects = [*filter(None, [self.claim]), *self.drafts, *self.uploads, *item_of.values(), *turns]
        # A decision is given by its own date, below.
        for event in history_of(subjects).exclude(action="claim.decided"):
            item = item_of.get(event.subject)
            text = f"Item {item}, “{item.title}”: {event.summary}" if item else event.summary
            yield Happening(event.at, _kind_of(event), event.by, text, event.note, urls.get(event.subject, ""))


def _kind_of(event: Event) -> str:
    return _KINDS.get(event.action) or _SUBJECTS.get(event.action.partition(".")[0], "Claim")


def _said(row: Entry | Turn, conversation: str) -> Iterator[Happening]:
    place = {"url": reverse("conversation", args=[row.conversation_id]), "conversation": conversation}
    if isinstance(row, Turn):
        if not row.allowed:
            kind, fate = ("Watched", "Would have been blocked") if row.watched else ("Blocked", "Not sent")
            why, url = " ".join(finding.why for finding in row.found), reverse("reply", args=[row.pk])
            yield Happening(row.at, kind, "The guard", f"{fate}: “{row.reply}”", why, url, conversation)
        if row.got:
            by = "The assistant" if row.allowed or row.watched else "The guard's fallback"
            yield Happening(row.at, "Said", by, row.got, **place)
    elif row.is_result:
        result = json.loads(row.result_json)
        written = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
        yield Happening(row.at, "Tool call", "The assistant", row.tool, result=storable(written), **place)
    else:
        yield Happening(row.at, "Said", "The customer" if row.is_customers else "The assistant", row.text, **place)


def _observed_and_decided(claim: Claim) -> Iterator[Happening]:
    for seen in claim.observations.all():
        source = "" if seen.source == seen.recorded_by else f", from {seen.source}"
        note = f"As of {moment(seen.observed_at)}{source}"
        yield Happening(seen.recorded_at, "Observed", seen.recorded_by, f"Stage: {spoken(seen.state)}", note)
    entered = list(history_of([claim]).filter(action="claim.decided"))
    for decision in claim.decisions.order_by("pk"):
        entry = next((event for event in entered if f"decision {decision}:" in event.summary), None)
        notes = [
            f"Applies to {decision.applies_to}",
            *([f"Entered by {entry.by} on {moment(entry.at)}"] if entry else []),
        ]
        text = f"Decision {decision}: {decision.outcome}"
        yield Happening(decision.decided_at, "Decided", decision.decided_by, text, ". ".join(notes))
