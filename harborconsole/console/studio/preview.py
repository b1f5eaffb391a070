"""Preview a reply. Whether it comes by GET or by POST, it writes nothing, unless a designer saves it as a case."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django_htmx.http import replace_url

from guards import MAX_REPLY_CHARACTERS, RULES, BadInputError, Situation, check
from harborconsole.console import facts
from harborconsole.console.forms import line, paragraph
from harborconsole.console.pages import Request, page, posted, show, submitted
from harborconsole.conversations.models import Turn
from harborconsole.conversations.rules import InForce
from harborconsole.core.errors import RefusedError
from harborconsole.desk.models import ReportContract
from harborconsole.intake.models import Draft
from harborconsole.records.models import Claim, Policy
from harborconsole.staff.permissions import Can
from harborconsole.studio import cases, situations
from harborconsole.studio.models import Case
from harborconsole.studio.situations import Scene
from harborconsole.studio.versions import live_version, rules_of, working_version

# Servers refuse longer request lines.
_LONGEST_URL = 3_800
_SUGGESTIONS = 12


class PreviewForm(forms.Form):
    record = forms.CharField(required=False, max_length=80, widget=forms.HiddenInput)
    turn = forms.ModelChoiceField(Turn.objects.select_related("mark"), required=False, widget=forms.HiddenInput)
    case = forms.ModelChoiceField(Case.objects.all(), required=False, widget=forms.HiddenInput)
    receipts = paragraph(
        "Receipts", required=False, max_length=100_000, help_text="Paste tool results as JSON, one after another."
    )
    question = line("The customer says", required=False)
    reply = paragraph("The assistant replies", rows=5, required=False, strip=False, max_length=MAX_REPLY_CHARACTERS)
    hours = forms.IntegerField(label="Move the clock on, in hours", required=False, min_value=-87_600, max_value=87_600)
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


@page(Can.VIEW)
def preview(request: Request) -> HttpResponse:
    state = _state(request)
    form, context = PreviewForm(state), dict[str, Any]()
    if form.is_valid():
        try:
            context = _judge(form, state)
        except (RefusedError, BadInputError) as error:
            form.add_error(None, getattr(error, "message", str(error)))
    saving = CaseForm(posted(request, "save"), initial={"expected": context.get("corrected")}, prefix="case")
    if context and submitted(saving, lambda data: _save(request, context, **data)):
        messages.success(request, f"Saved the case “{saving.cleaned_data['name']}”.")
        return redirect("cases")
    shared = {
        name: value for name, value in state.items() if value and (name in form.fields or name.startswith("file-"))
    }
    url = f"{reverse('preview')}?s={signing.dumps(shared, salt='preview', compress=True)}"
    context |= {
        "form": form,
        "saving": saving,
        "share": request.build_absolute_uri(url) if len(url) <= _LONGEST_URL else "",
        "suggestions": _suggestions,
    }
    context["stored"] = any(state.get(name) for name in ("record", "turn", "case"))
    response = show(request, "studio/preview.html", context, partial="result")
    return replace_url(response, url) if context["share"] else response


def _state(request: Request) -> dict[str, Any]:
    if request.method == "POST":
        return request.POST.dict()
    if "s" not in request.GET:
        return request.GET.dict()
    try:
        return dict(signing.loads(request.GET["s"], salt="preview"))
    except signing.BadSignature as error:
        raise BadRequest("This preview's address is incomplete.") from error


def _scene(data: dict[str, Any], rules: InForce) -> tuple[Scene, str]:
    """The situation, and the reply that it comes with."""
    if data["turn"]:
        return situations.of_turn(data["turn"]), data["turn"].reply
    if data["case"]:
        return situations.of_case(data["case"])
    if data["record"]:
        return situations.of_record(data["record"], rules=rules, now=timezone.now()), ""
    return situations.of_pasted(data["receipts"], timezone.now()), ""


def _judge(form: PreviewForm, state: dict[str, Any]) -> dict[str, Any]:
    data = form.cleaned_data
    version = working_version() if data["proposed"] else live_version()
    rules = rules_of(version)
    scene, own_reply = _scene(data, rules)
    reply = data["reply"] if "reply" in state else state.setdefault("reply", own_reply)
    scene = situations.asking(scene, data["question"]) if data["question"] else scene
    scene = situations.under_contract(scene, data["contract"], rules=rules) if data["contract"] else scene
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
        "asked": scene.question,
        "reply": reply,
        "verdict": verdict,
        "corrected": corrected,
        "version": version,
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
