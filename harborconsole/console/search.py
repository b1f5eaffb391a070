"""One box for a number, a name, or words from a reply."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from guards.phrasing import plain
from harborconsole.console.pages import Request, page, show
from harborconsole.conversations.models import Conversation, Handoff, Mention, Turn
from harborconsole.conversations.turns import REPLY_WORDS
from harborconsole.intake.models import Draft, Submission
from harborconsole.records.lookup import ACCOUNT_NAMES
from harborconsole.records.models import Account, Claim, Decision, Policy
from harborconsole.reviews.models import Item
from harborconsole.reviews.problems import key_of
from harborconsole.staff.permissions import Can

_MOST = 20


@page(Can.VIEW)
def search(request: Request) -> HttpResponse:
    typed = request.GET.get("q", "").strip()[:200]
    number = plain(typed).strip(" .").upper().replace(" ", "-")
    records = _records(number)
    # Links in other pages know a number, and not what kind of thing has it.
    if records and request.GET.get("go"):
        return redirect(records[0][2])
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
        "turns": Turn.objects.filter(pk__in=REPLY_WORDS.newest(typed, _MOST), sandbox=False)
        .select_related("mark", "conversation")
        .order_by("-pk"),
    }
    return show(request, "search/page.html", {"typed": typed, "nothing": not any(results.values()), **results})


def _records(number: str) -> list[tuple[str, str, str]]:
    """(what, about, address) for each thing that has this number."""
    if not number:
        return []
    claims = Claim.objects.filter(number=number, sandbox=False).select_related("account")
    policies = Policy.objects.filter(number=number, sandbox=False).select_related("account")
    submitted = Submission.objects.filter(reference=number).values_list("draft__number", flat=True)
    drafts = Draft.objects.filter(number__in=[number, *submitted], account__sandbox=False)
    decisions = Decision.objects.filter(reference=number, claim__sandbox=False).select_related("claim")
    handoffs = [key_of(handoff.kind, handoff.pk) for handoff in Handoff.objects.filter(reference=number)]
    digits = number.removeprefix("#")
    items = (
        Item.objects.filter(pk=int(digits))
        if digits.isdecimal() and len(digits) < 18
        else Item.objects.filter(key__in=handoffs)
    )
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
            (f"Account {number}", one.name, reverse("account", args=[number]))
            for one in Account.objects.filter(number=number, sandbox=False)
        ),
        *((f"Item {item}", item.title, reverse("item", args=[item.pk])) for item in items),
    ]
