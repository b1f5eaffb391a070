"""Correct how a clause is read, starting from a reply that was marked as misjudged."""

from dataclasses import replace

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from guards import Situation
from guards.authoring import MEANINGS, clauses_of
from harborconsole.console.access_record.recording import shows
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.console.studio.proposals import ProposalForm
from harborconsole.conversations.models import Turn
from harborconsole.staff.permissions import Can
from harborconsole.studio import situations, versions

_AS_IT_IS = "as-it-is"


class CorrectionForm(ProposalForm):
    def offer(self, wordings: dict[int, str]) -> None:
        self.wordings = {f"clause-{place}": wording for place, wording in wordings.items()}
        for name in self.wordings:
            choices = {_AS_IT_IS: "Leave it", **MEANINGS}
            self.fields[name] = forms.ChoiceField(
                label="Read it as", choices=choices, initial=_AS_IT_IS, required=False
            )

    @property
    def corrections(self) -> dict[str, str]:
        chosen = {name: self.cleaned_data[name] for name in self.wordings if name in self.data}
        return {self.wordings[name]: labels for name, labels in chosen.items() if labels != _AS_IT_IS}


@page(Can.DESIGN)
def correct(request: Request, pk: int) -> HttpResponse:
    turn, working = get_object_or_404(Turn, pk=pk, mark__guard_was_right=False), versions.working_version()
    shows(request, turn.conversation)
    situation = Situation(
        situations.of_turn(turn).evidence, turn.at, replace(versions.rules_of(working).rulebook, approved=())
    )
    clauses = clauses_of(turn.reply, situation)
    form = CorrectionForm(posted(request))
    form.offer({place: clause.wording for place, clause in enumerate(clauses) if clause.wording})
    if submitted(form, lambda _: form.propose(request, corrections=working.corrections | form.corrections)):
        return redirect("version", versions.working_version().number)
    rows = [(clause, form[f"clause-{place}"] if clause.wording else None) for place, clause in enumerate(clauses)]
    context = {"turn": turn, "asked": situation.known.question, "rows": rows, "form": form, "working": working}
    return show(request, "studio/correct.html", context, status=status_of(form))


@page(Can.DESIGN)
@require_POST
def remove(request: Request) -> HttpResponse:
    working, wording = versions.working_version(), request.POST.get("wording", "")
    kept = {other: labels for other, labels in working.corrections.items() if other != wording}
    form = ProposalForm({"based_on": working.number, "note": "Removed a corrected reading"})
    if not submitted(form, lambda _: form.propose(request, corrections=kept)):
        messages.error(request, " ".join(map(str, form.non_field_errors())))
    return redirect("wording")
