"""One box for a number or part of one, a name, a file's name, or words that were said."""

import re
from typing import TypeVar

from django.db.models import Model, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from guards.phrasing import plain
from harborconsole.console.pages import Request, page, show
from harborconsole.conversations.models import Conversation, Entry, Handoff, Mention, Turn
from harborconsole.conversations.outcomes import REPLY_WORDS
from harborconsole.conversations.transcript import CUSTOMERS_WORDS
from harborconsole.intake.models import Draft, Submission, Upload
from harborconsole.intake.uploads import FILE_NAMES
from harborconsole.records.lookup import ACCOUNT_NAMES
from harborconsole.records.models import Account, Claim, Decision, Policy
from harborconsole.reviews.models import Item
from harborconsole.reviews.problems import key_of
from harborconsole.staff.permissions import Can

M = TypeVar("M", bound=Model)
# What a thing is, a few words about it, and its address.
Found = tuple[str, str, str]

_MOST = 20
_ITEM_NUMBER = re.compile(r"(?:item\s*)?#?\s*([1-9][0-9]{0,16})", re.IGNORECASE)
# Anything shorter, or with no digit, is in too many numbers to be worth reading them all.
_PART_OF_A_NUMBER = re.compile(r"(?=.*[0-9])[A-Z0-9./_-]{3,}")


@page(Can.VIEW)
def search(request: Request) -> HttpResponse:
    typed = request.GET.get("q", "").strip()[:200]
    number = plain(typed).strip(" .").upper().replace(" ", "-")
    numbered = _records(number, "exact") if number else []
    records = numbered + _item(typed)
    # Links in other pages know a number, and not what kind of thing has it.
    if records and request.GET.get("go"):
        return redirect(records[0][2])
    if not numbered and _PART_OF_A_NUMBER.fullmatch(number):
        records += _records(number, "contains")
    mentioning = (
        Mention.objects.filter(reference=number, conversation__sandbox=False)
        .order_by("-conversation")
        .values_list("conversation", flat=True)
    )
    named = Conversation.objects.filter(name=typed, sandbox=False).values_list("pk", flat=True)
    results = {
        "records": records,
        "accounts": Account.objects.filter(pk__in=ACCOUNT_NAMES.newest(typed, _MOST), sandbox=False).order_by("name"),
        "items": Item.objects.filter(reference=number or "-")
        .select_related("team", "assignee", "reserved_by")
        .order_by("-pk")[:_MOST],
        "conversations": Conversation.objects.filter(pk__in=[*named, *mentioning[:_MOST]]).order_by("-pk"),
        "files": Upload.objects.filter(pk__in=FILE_NAMES.newest(typed, _MOST), account__sandbox=False)
        .select_related("account", "draft")
        .order_by("-pk"),
        "heard": Entry.objects.filter(pk__in=CUSTOMERS_WORDS.newest(typed, _MOST), conversation__sandbox=False)
        .select_related("conversation")
        .order_by("-pk"),
        "turns": Turn.objects.filter(pk__in=REPLY_WORDS.newest(typed, _MOST), sandbox=False)
        .select_related("mark", "conversation")
        .order_by("-pk"),
    }
    return show(request, "search/page.html", {"typed": typed, "nothing": not any(results.values()), **results})


def _item(typed: str) -> list[Found]:
    asked = _ITEM_NUMBER.fullmatch(typed)
    return [_found(item) for item in Item.objects.filter(pk=asked[1])] if asked else []


def _found(item: Item) -> Found:
    return f"Item {item}", item.title, reverse("item", args=[item.pk])


def _records(number: str, lookup: str) -> list[Found]:
    """The things whose number is this one, or contains it."""

    def having(rows: QuerySet[M], field: str = "number") -> list[M]:
        return list(rows.filter(Q((f"{field}__{lookup}", number))).order_by("-pk")[:_MOST])

    claims = having(Claim.objects.filter(sandbox=False).select_related("account"))
    policies = having(Policy.objects.filter(sandbox=False).select_related("account"))
    submissions = having(Submission.objects.filter(draft__account__sandbox=False).select_related("draft"), "reference")
    drafts = dict.fromkeys([*having(Draft.objects.filter(account__sandbox=False)), *(one.draft for one in submissions)])
    decisions = having(Decision.objects.filter(claim__sandbox=False).select_related("claim"), "reference")
    handoffs = [key_of(handoff.kind, handoff.pk) for handoff in having(Handoff.objects.all(), "reference")]
    return [
        *(
            (f"Claim {claim}", f"{claim.loss}, {claim.account}", reverse("claim", args=[claim.number]))
            for claim in claims
        ),
        *(
            (
                f"Policy {policy}",
                f"{policy.product}, {policy.account}",
                reverse("account", args=[policy.account.number]),
            )
            for policy in policies
        ),
        *((f"Draft {draft}", draft.loss_summary, reverse("draft", args=[draft.number])) for draft in drafts),
        *(
            (f"Decision {one}", f"{one.outcome}, on {one.claim}", reverse("claim", args=[one.claim.number]))
            for one in decisions
        ),
        *(
            (f"Account {one.number}", one.name, reverse("account", args=[one.number]))
            for one in having(Account.objects.filter(sandbox=False))
        ),
        *map(_found, Item.objects.filter(key__in=handoffs)),
    ]
