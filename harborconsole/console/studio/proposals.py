"""What every studio form that proposes a version shares."""

from typing import Any

from django import forms
from django.contrib import messages
from django.utils import timezone

from harborconsole.console.forms import line
from harborconsole.console.pages import Request
from harborconsole.core.errors import ConflictError
from harborconsole.studio import replays, versions
from harborconsole.studio.differences import Difference, differences
from harborconsole.studio.merging import merged
from harborconsole.studio.models import Version


class ProposalForm(forms.Form):
    """`studio/based_on.html` draws its two hidden fields."""

    # The version that the page first showed. It stays the same however often the form comes back.
    based_on = forms.ModelChoiceField(Version.objects.all(), to_field_name="number", widget=forms.HiddenInput)
    # The number of the version whose clashing change the designer has chosen to replace.
    replacing = forms.IntegerField(required=False, widget=forms.HiddenInput)
    note = line("What changed, and why?", max_length=300)

    # After a clash: what a colleague has saved since `based_on`.
    meanwhile: tuple[Difference, ...] = ()

    def propose(self, request: Request, **changes: Any) -> None:
        """What a colleague saved meanwhile is kept, and is replaced only if the designer says so."""
        data, working, now = self.cleaned_data, versions.working_version(), timezone.now()
        together = merged(changes, base=data["based_on"], onto=working)
        if together.clashes and data["replacing"] != working.number:
            self.meanwhile = tuple(differences(data["based_on"], working))
            raise ConflictError(
                "note",
                f"{working.author} saved {str(working).lower()} while you were editing, and it changes the same text. "
                "Yours is still here, and has not been saved.",
            )
        version = versions.propose(
            based_on=working.number, changes=together.changes, note=data["note"], by=request.user, now=now
        )
        replays.start_replay(version=version, by=request.user, now=now)
        messages.success(request, f"Proposed {str(version).lower()}. Its release check is running.")
