"""Edit the response contracts and the house wording."""

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from guards.authoring import CONTRACTS, MEANINGS, contract_faults, empty_cases, examples, leans_on_the_question
from harborconsole.console.forms import paragraph
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.console.studio.proposals import ProposalForm
from harborconsole.staff.permissions import Can
from harborconsole.studio import versions

_MOST_LINES = 200


class ContractForm(ProposalForm):
    contracts = paragraph("Template", rows=6, max_length=1500)
    field_order = ["contracts"]


class WordingForm(ProposalForm):
    never_say = paragraph(
        "Phrases that are never allowed",
        rows=6,
        required=False,
        max_length=20_000,
        help_text="One a line. Letter case and layout do not matter. A record's own words may still be repeated.",
    )
    approved = paragraph(
        "Approved sentences",
        rows=6,
        required=False,
        max_length=40_000,
        help_text="One whole sentence a line. It excuses nothing else in the reply.",
    )

    field_order = ["never_say", "approved"]

    def _lines(self, name: str) -> list[str]:
        lines = list(dict.fromkeys(filter(None, map(str.strip, self.cleaned_data[name].splitlines()))))
        if len(lines) > _MOST_LINES:
            raise forms.ValidationError(f"At most {_MOST_LINES} lines.")
        return lines

    def clean_never_say(self) -> list[str]:
        return self._lines("never_say")

    def clean_approved(self) -> list[str]:
        sentences = self._lines("approved")
        for sentence in filter(leans_on_the_question, sentences):
            raise forms.ValidationError(f"“{sentence}” means whatever the customer asked, so it cannot be approved.")
        return sentences


@page(Can.DESIGN)
def contracts(request: Request) -> HttpResponse:
    working, live = versions.working_version(), versions.live_version()
    rulebook = working.rulebook({})
    rows = [
        {
            "name": name,
            "title": contract.title,
            "example": next(examples(name, rulebook))[0],
            "proposed": working.contracts.get(name) != live.contracts.get(name),
        }
        for name, contract in CONTRACTS.items()
    ]
    return show(request, "studio/contracts.html", {"rows": rows, "working": working})


@page(Can.DESIGN)
def contract_editor(request: Request, name: str) -> HttpResponse:
    if name not in CONTRACTS:
        raise Http404
    contract, working = CONTRACTS[name], versions.working_version()
    template = (
        request.POST.get("contracts", working.contracts.get(name, contract.default))
        .replace("\r\n", "\n")
        .strip()[:1500]
    )
    edited = {
        key: text for key, text in {**working.contracts, name: template}.items() if text != CONTRACTS[key].default
    }
    form = ContractForm(posted(request, "propose"), initial={"contracts": template, "note": request.POST.get("note")})
    if submitted(form, lambda _: form.propose(request, contracts=edited)):
        return redirect("version", versions.working_version().number)
    rulebook = versions.edited(working, contracts=edited).rulebook({})
    context = {
        "form": form,
        "contract": contract,
        "working": working,
        "faults": contract_faults(name, rulebook),
        "examples": [text for text, _ in examples(name, rulebook)],
        "empty_cases": [(word, text) for word, (text, _) in empty_cases(name, rulebook).items()],
    }
    return show(request, "studio/contract.html", context, partial="examples", status=status_of(form))


@page(Can.DESIGN)
def wording(request: Request) -> HttpResponse:
    working = versions.working_version()
    form = WordingForm(
        posted(request), initial={"never_say": "\n".join(working.never_say), "approved": "\n".join(working.approved)}
    )
    if submitted(form, lambda data: form.propose(request, never_say=data["never_say"], approved=data["approved"])):
        return redirect("version", versions.working_version().number)
    corrections = {wording: MEANINGS[labels] for wording, labels in sorted(working.corrections.items())}
    context = {"form": form, "working": working, "corrections": corrections.items()}
    return show(request, "studio/wording.html", context, status=status_of(form))
