"""Move or remove a record that was entered in the wrong place."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from harborconsole.audit.history import history_of
from harborconsole.console.forms import line
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.records import corrections
from harborconsole.records.models import Claim, Policy
from harborconsole.staff.permissions import Can


class MovePolicyForm(forms.Form):
    to_account = line("The right account's number", max_length=80)
    reason = line("Why it is moved")

    def clean_to_account(self) -> str:
        return str(self.cleaned_data["to_account"]).upper()


class RemovePolicyForm(forms.Form):
    prefix = "remove"
    reason = line("Why it is removed")
    sure = forms.BooleanField(label="Remove it. This cannot be undone, but the policy can be imported again.")


class MoveClaimForm(forms.Form):
    to_policy = line("The right policy's number", max_length=80)
    reason = line("Why it is moved")

    def clean_to_policy(self) -> str:
        return str(self.cleaned_data["to_policy"]).upper()


@page(Can.ADMINISTER)
def correct_policy(request: Request, number: str) -> HttpResponse:
    policy, by, now = get_object_or_404(Policy, number=number, sandbox=False), request.user, timezone.now()
    move, remove = MovePolicyForm(posted(request, "move")), RemovePolicyForm(posted(request, "remove"))
    if submitted(move, lambda data: corrections.move_policy(policy=policy, **data, by=by, now=now)):
        messages.success(request, f"Moved {policy} to this account.")
        return redirect("account", move.cleaned_data["to_account"])
    if submitted(remove, lambda data: corrections.remove_policy(policy=policy, reason=data["reason"], by=by, now=now)):
        messages.success(request, f"Removed {policy}.")
        return redirect("account", policy.account.number)
    context = {"policy": policy, "move": move, "remove": remove, "history": history_of([policy])}
    return show(request, "accounts/correct_policy.html", context, status=status_of(move, remove))


@page(Can.ADMINISTER)
def correct_claim(request: Request, number: str) -> HttpResponse:
    claim, move = get_object_or_404(Claim, number=number, sandbox=False), MoveClaimForm(posted(request))
    if submitted(move, lambda data: corrections.move_claim(claim=claim, **data, by=request.user, now=timezone.now())):
        messages.success(request, f"Moved {claim}.")
        return redirect("claim", number)
    return show(request, "claims/correct.html", {"claim": claim, "move": move}, status=status_of(move))
