"""Conversations, and one reply beside its evidence."""

from typing import Any

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from guards import BadInputError, Evidence, Situation
from guards.transcripts import fold
from harborconsole.console import facts, lists
from harborconsole.console.pages import Request, page, show
from harborconsole.conversations import transcript
from harborconsole.conversations.models import Conversation, Entry, Turn
from harborconsole.conversations.rules import InForce
from harborconsole.records.models import Account
from harborconsole.staff.permissions import Can


def exchange(attempts: list[Turn], rules: InForce) -> dict[str, Any]:
    """What the assistant tried, what the records said, and what the customer got, for the attempts at one answer."""
    first, last = attempts[0], attempts[-1]
    rows = transcript.transcript_of(first.conversation)
    entries = [row for row in rows if isinstance(row, Entry) and row.pk <= first.last_entry_id]
    try:
        evidence = fold(entry.event for entry in entries)
    except BadInputError:  # The guard failed on this too, and the raw receipts are still shown.
        evidence = Evidence()
    situation = Situation(evidence, first.at, rules.rulebook)
    return {
        "turn": first,
        "attempts": [turn for turn in attempts if turn is first or not turn.allowed],
        "outcome": last,
        "asked": next((entry.text for entry in reversed(entries) if entry.is_customers), ""),
        "cards": facts.cards(situation),
        "gaps": [] if first.allowed else facts.gaps(situation),
        "receipts": [entry for entry in entries if entry.is_result],
        "conversation": first.conversation,
        "transcript": rows,
    }


@page(Can.VIEW)
def conversations(request: Request) -> HttpResponseBase:
    breaking = Turn.objects.filter(conversation=OuterRef("pk")).exclude(rule="").order_by("pk")
    rows = (
        Conversation.objects.filter(sandbox=False)
        .annotate(
            customer=Coalesce(Subquery(Account.objects.filter(number=OuterRef("account")).values("name")), "account"),
            opening=Subquery(
                Entry.objects.filter(conversation=OuterRef("pk"), is_result=False, is_earlier_reply=False)
                .order_by("pk")
                .values("text")[:1]
            ),
            broke=Subquery(breaking.values("rule")[:1]),
            watched=Subquery(breaking.values("watched")[:1]),
        )
        .order_by("-pk")
    )
    if lists.wants_csv(request):
        return lists.export(
            "conversations",
            rows,
            {
                "Id": "name",
                "Account": "account",
                "Started": "started_at",
                "First message": "opening",
                "First rule broken": "broke",
                "The customer got that reply": "watched",
            },
        )
    return show(request, "conversations/list.html", {"page": lists.page_of(request, rows)})


@page(Can.VIEW)
def conversation_page(request: Request, pk: int) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk, sandbox=False)
    context = {
        "conversation": conversation,
        "party": transcript.party_of(conversation),
        "transcript": transcript.transcript_of(conversation),
    }
    return show(request, "conversations/page.html", context)
