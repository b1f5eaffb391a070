"""What every studio form that proposes a version shares."""

from typing import Any

from django import forms
from django.contrib import messages
from django.utils import timezone

from harborconsole.console.forms import line
from harborconsole.console.pages import Request
from harborconsole.studio import replays, versions


class ProposalForm(forms.Form):
    based_on = forms.IntegerField(widget=forms.HiddenInput)
    note = line("What changed, and why?", max_length=300)


def propose(request: Request, data: dict[str, Any], **changes: Any) -> None:
    now = timezone.now()
    version = versions.propose(based_on=data["based_on"], changes=changes, note=data["note"], by=request.user, now=now)
    replays.start_replay(version=version, by=request.user, now=now)
    messages.success(request, f"Proposed {str(version).lower()}. Its release check is running.")
