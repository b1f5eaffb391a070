"""Conversations, and one reply beside its evidence."""

from itertools import groupby
from typing import Any

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.text import get_text_list

from guards import BadInputError, Evidence, Situation
from guards.transcripts import fold
from harborconsole.console import facts, lists
from harborconsole.console.access_record.recording import shows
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
    entries = [row for row in rows if isinstance(row, Entry)]
    asked = [entry.text for entry in entries if entry.is_customers and entry.pk <= first.last_entry_id]
    numbered = list(enumerate(attempts, start=1))
    return {
        "turn": first,
        "attempts": attempts,
        "outcome": last,
        "asked": asked[-1] if asked else "",
        "evidence": [
            _evidence(list(alike), entries, rules) for _, alike in groupby(numbered, lambda one: one[1].last_entry_id)
        ],
        "conversation": first.conversation,
        "transcript": rows,
    }


def _evidence(attempts: list[tuple[int, Turn]], entries: list[Entry], rules: InForce) -> dict[str, Any]:
    """For attempts, with their numbers, between which nothing arrived."""
    turn = attempts[0][1]
    before = [entry for entry in entries if entry.pk <= turn.last_entry_id]
    try:
        evidence = fold(entry.event for entry in before)
    except BadInputError:  # The guard failed on this too, and the raw receipts are still shown.
        evidence = Evidence()
    situation = Situation(evidence, turn.at, rules.rulebook)
    return {
        "attempts": get_text_list([str(number) for number, _ in attempts], "and"),
        "count": len(attempts),
        "cards": facts.cards(situation),
        "gaps": [] if turn.allowed else facts.gaps(situation),
        "receipts": [entry for entry in before if entry.is_result],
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
    shows(request, conversation)
    context = {
        "conversation": conversation,
        "party": transcript.party_of(conversation),
        "transcript": transcript.transcript_of(conversation),
    }
    return show(request, "conversations/page.html", context)
