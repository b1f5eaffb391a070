"""Accounts."""

from collections import defaultdict

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone

from guards.ledger import Ledger
from harborconsole.audit.history import history_of
from harborconsole.billing.models import Conflict, Line
from harborconsole.billing.policy_state import as_last_observed
from harborconsole.billing.reports import report_on, to_ledger
from harborconsole.console import lists
from harborconsole.console.access_record.recording import shows
from harborconsole.console.pages import Request, page, show
from harborconsole.conversations.models import Conversation
from harborconsole.desk.models import DeskSettings, ReportContract
from harborconsole.records.models import Account, Claim, Policy
from harborconsole.reviews.models import UNRESOLVED, Item
from harborconsole.staff.permissions import Can

_RECENT = 20
_FAULTS = {"conflicts": "In conflict", "stale": "Too old", "missing": "No observation"}


@page(Can.VIEW)
def accounts(request: Request) -> HttpResponseBase:
    rows = Account.objects.filter(sandbox=False).order_by("number")
    if lists.wants_csv(request):
        return lists.export("accounts", rows, {"account": "number", "name": "name"})
    return show(request, "accounts/list.html", {"page": lists.page_of(request, rows.prefetch_related("policy_set"))})


@page(Can.VIEW)
def account_page(request: Request, number: str) -> HttpResponse:
    account, desk, now = (
        get_object_or_404(Account, number=number, sandbox=False),
        DeskSettings.current(),
        timezone.now(),
    )
    shows(request, account)
    policies = list(Policy.objects.filter(account=account).select_related("current").order_by("number"))
    ledgers = _ledgers(account, policies)
    context = {
        "account": account,
        "policies": [as_last_observed(policy, book) for policy, book in ledgers.items()],
        "conflicted": set(
            Conflict.objects.filter(policy__account=account, source="policy", is_open=True).values_list(
                "policy", flat=True
            )
        ),
        "billing": _billing(ledgers, desk),
        "claims": Claim.objects.filter(account=account)
        .select_related("current", "decision", "account")
        .order_by("number"),
        "drafts": account.drafts.select_related("account").order_by("-pk")[:_RECENT],
        "conversations": Conversation.objects.filter(account=number, sandbox=False).order_by("-pk")[:_RECENT],
        "items": [
            item
            for item in Item.objects.filter(account=number)
            .select_related("team", "assignee", "reserved_by")
            .order_by("-pk")[:200]
            if item.state in UNRESOLVED
        ],
        "history": history_of([account]),
        "stale_before": {name: now - window for name, window in desk.windows.items()},
        "stuck_before": desk.stuck_before(now),
    }
    return show(request, "accounts/page.html", context)


def _ledgers(account: Account, policies: list[Policy]) -> dict[Policy, Ledger]:
    lines, conflicts = defaultdict[int, list[Line]](list), defaultdict[int, list[Conflict]](list)
    for line in Line.objects.filter(policy__account=account):
        lines[line.policy_id].append(line)
    for conflict in Conflict.objects.filter(policy__account=account):
        conflicts[conflict.policy_id].append(conflict)
    return {policy: to_ledger(lines[policy.pk], conflicts[policy.pk]) for policy in policies}


def _billing(ledgers: dict[Policy, Ledger], desk: DeskSettings) -> list[tuple[Policy, list[dict[str, object]]]]:
    shown = []
    for policy, ledger in ledgers.items():
        if not ledger.selected:
            continue
        report = report_on(policy, ledger, desk=desk, now=timezone.now(), contract=ReportContract.SEPARATE)
        faults = {source: label for fault, label in _FAULTS.items() for source in report[fault]}
        latest = {
            one.source: one for one in sorted(ledger.selected.values(), key=lambda one: (one.observed_at, one.subject))
        }
        sources: list[dict[str, object]] = [
            {"name": source, "latest": latest.get(source), "fault": faults.get(source)} for source in report["sources"]
        ]
        shown.append((policy, sources))
    return shown
