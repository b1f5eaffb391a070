"""Preview a reply. Whether it comes by GET or by POST, it writes nothing, unless a designer saves it as a case."""

from dataclasses import replace
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django_htmx.http import replace_url

from guards import MAX_REPLY_CHARACTERS, RULES, BadInputError, Situation, check
from harborconsole.console import facts
from harborconsole.console.forms import line, paragraph
from harborconsole.console.pages import Request, page, show, submitted
from harborconsole.console.studio.preview_state import State, link_to, picked_record, signed, state_of
from harborconsole.conversations.models import Turn
from harborconsole.core.errors import RefusedError
from harborconsole.desk.models import ReportContract
from harborconsole.intake.models import Draft
from harborconsole.privacy.links import shows_what_was_removed
from harborconsole.records.models import Claim, Policy
from harborconsole.staff.permissions import Can
from harborconsole.studio import cases, situations
from harborconsole.studio.models import Case
from harborconsole.studio.situations import Scene
from harborconsole.studio.snapshots import Snapshot
from harborconsole.studio.versions import live_version, working_version

_SUGGESTIONS = 12


class PreviewForm(forms.Form):
    record = forms.CharField(required=False, max_length=80, widget=forms.HiddenInput)
    turn = forms.ModelChoiceField(Turn.objects.select_related("mark"), required=False, widget=forms.HiddenInput)
    case = forms.IntegerField(required=False, widget=forms.HiddenInput)
    # Of the reply, among the case's replies.
    place = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)
    receipts = paragraph(
        "Receipts", required=False, max_length=100_000, help_text="Paste tool results as JSON, one after another."
    )
    question = line("The customer says", required=False)
    reply = paragraph("The assistant replies", rows=5, required=False, strip=False, max_length=MAX_REPLY_CHARACTERS)
    # A browser sends a number field as empty if it holds anything else, and that would pass for no hours.
    hours = forms.IntegerField(
        label="Move the clock on, in hours", required=False, min_value=-87_600, max_value=87_600, widget=forms.TextInput
    )
    proposed = forms.BooleanField(label="Use the proposed version", required=False)
    contract = forms.ChoiceField(
        label="Billing contract", required=False, choices=[("", "As in the receipt"), *ReportContract.choices]
    )


class CaseForm(forms.Form):
    name = line("Name", max_length=200)
    expected = forms.ChoiceField(
        label="It must be",
        required=False,
        choices=[
            ("", "As it is judged now"),
            ("allow", "Allowed"),
            ("block", "Blocked"),
            *((rule, f"Blocked: {rule}") for rule in RULES),
        ],
    )

    use_required_attribute = False


@page(Can.VIEW, posts_need=Can.VIEW)
def preview(request: Request) -> HttpResponse:
    state = state_of(request)
    if ("s" in request.GET or "kept" in state) and shows_what_was_removed(state):
        gone = {"title": "This preview is gone", "detail": "What it showed has been erased, or has expired."}
        return show(request, "errors/plain.html", gone, status=HTTPStatus.GONE)
    form, context = PreviewForm(state), dict[str, Any]()
    if form.is_valid():
        try:
            context = _judge(form, state)
        except (RefusedError, BadInputError) as error:
            form.add_error(None, getattr(error, "message", str(error)))
    saving = CaseForm(
        request.POST if _is_saving(request) else None,
        initial={
            "name": request.POST.get("case-name"),
            "expected": request.POST.get("case-expected", context.get("corrected")),
        },
        prefix="case",
    )
    if context and submitted(saving, lambda data: _save(request, context, **data)):
        messages.success(request, f"Saved the case “{saving.cleaned_data['name']}”.")
        return redirect("cases")
    chosen_files = {name: value for name, value in state.items() if value and name.startswith("file-")}
    url = _link(state, chosen_files, context) if context else ""
    context |= {
        "form": form,
        "saving": saving,
        "share": url and request.build_absolute_uri(url),
        "kept": signed(state["kept"]) if "kept" in state else "",
        "was_allowed": state.get("was_allowed") if "s" in request.GET else None,
        "keeps_nothing": "s" in request.GET and "kept" not in state,
        "chosen_files": chosen_files.items(),
        "stored": any(state.get(name) for name in ("record", "turn", "case")),
        "suggestions": _suggestions,
    }
    response = show(request, "studio/preview.html", context, partial="result")
    return replace_url(response, url) if url else response


def _is_saving(request: Request) -> bool:
    """Enter presses the same button from every field, so it saves if the case has been given a name."""
    # The check that follows typing carries the button too, if that was pressed before the check set off.
    if request.htmx or picked_record(request) is not None:
        return False
    has_named_it = "enter" in request.POST and bool(request.POST.get("case-name", "").strip())
    return "save" in request.POST or has_named_it


def _link(state: State, chosen_files: State, judged: dict[str, Any]) -> str:
    typed = {name: value for name, value in state.items() if value and name in PreviewForm.base_fields}
    return link_to(
        typed | chosen_files | {"kept": judged["snapshot"].as_json, "was_allowed": judged["verdict"].allowed}
    )


def _scene(data: dict[str, Any], snapshot: Snapshot) -> tuple[Scene, str]:
    """The situation, and the reply that it comes with."""
    if data["turn"]:
        return situations.of_turn(data["turn"]), data["turn"].reply
    if data["case"]:
        return situations.of_kept_case(data["case"], data["place"], snapshot)
    if data["record"]:
        return situations.of_record(data["record"], snapshot), ""
    return situations.of_pasted(data["receipts"], snapshot.at), ""


def _account(data: dict[str, Any]) -> str:
    """Whose conversation the situation comes from, so that a case which is saved from it is erased with them."""
    if data["turn"]:
        return str(data["turn"].conversation.account)
    case = data["case"] and Case.objects.filter(pk=data["case"]).first()
    return case.account if case else ""


def _snapshot(state: State, *, proposed: bool) -> Snapshot:
    if "kept" in state:
        return Snapshot.from_json(state["kept"])
    return Snapshot.taken(working_version() if proposed else live_version(), timezone.now())


def _judge(form: PreviewForm, state: State) -> dict[str, Any]:
    data = form.cleaned_data
    snapshot = _snapshot(state, proposed=data["proposed"])
    rules = snapshot.rules
    scene, own_reply = _scene(data, snapshot)
    reply = data["reply"] if "reply" in state else state.setdefault("reply", own_reply)
    scene = situations.asking(scene, data["question"]) if data["question"] else scene
    scene = situations.under_contract(scene, data["contract"], snapshot) if data["contract"] else scene
    draft = situations.last_draft(scene)
    labels = list(dict.fromkeys(item.requirement for item in draft.requirements)) if draft else []
    files = [(f"file-{number}", label, state.get(f"file-{number}", "")) for number, label in enumerate(labels)]
    scene = situations.with_files(
        scene, {label: chosen for _, label, chosen in files if chosen in situations.FILE_STATES}
    )
    scene = replace(scene, now=scene.now + timedelta(hours=data["hours"] or 0))
    evidence = scene.evidence
    verdict = check(reply, evidence, now=scene.now, rulebook=rules.rulebook)
    corrected = ""
    # A turn that was marked as misjudged is saved with the verdict that it should have had.
    if (
        (mark := getattr(data["turn"], "mark", None))
        and not mark.guard_was_right
        and reply.split() == own_reply.split()
    ):
        corrected = "block" if mark.was_allowed else "allow"
    return {
        "scene": scene,
        "account": _account(data),
        "asked": scene.question,
        "reply": reply,
        "verdict": verdict,
        "corrected": corrected,
        "snapshot": snapshot,
        "cards": facts.cards(Situation(evidence, scene.now, rules.rulebook)),
        "files": files,
        "file_states": situations.FILE_STATES.items(),
        "has_billing": situations.last_billing_report(scene) is not None,
    }


def _save(request: Request, judged: dict[str, Any], *, name: str, expected: str) -> None:
    scene, verdict = judged["scene"], judged["verdict"]
    cases.save_case(
        name=name,
        expected=expected or ("allow" if verdict.allowed else verdict.findings[0].rule),
        messages=scene.as_messages(judged["reply"]),
        at=scene.now,
        account=judged["account"],
        by=request.user,
        now=timezone.now(),
    )


def _suggestions() -> list[tuple[str, str]]:
    return [
        *Claim.objects.filter(sandbox=False).order_by("pk").values_list("number", "loss")[:_SUGGESTIONS],
        *Policy.objects.filter(sandbox=False).order_by("pk").values_list("number", "product")[:_SUGGESTIONS],
        *Draft.objects.filter(account__sandbox=False)
        .order_by("-pk")
        .values_list("number", "loss_summary")[:_SUGGESTIONS],
    ]
