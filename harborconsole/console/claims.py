"""Claims, and the claim file."""

from django.contrib import messages
from django.http import Http404
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone

from harborconsole.console import lists
from harborconsole.console.access_record.recording import shows
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.console.records import DecisionFields, ObservationFields
from harborconsole.console.timeline import HEADINGS, ClaimFile
from harborconsole.desk.models import DeskSettings
from harborconsole.records.models import Claim
from harborconsole.records.scopes import decide_scope
from harborconsole.staff.permissions import Can, require

_COLUMNS = {
    "claim_number": "number",
    "account": "account__number",
    "policy_number": "policy__number",
    "loss": "loss",
    "stage": "current__state",
    "observed_at": "current__observed_at",
    "decision": "decision__outcome",
    "decision_reference": "decision__reference",
    "stage_recorded_at": "current__state_since",
    "next_review_step": "current__next_step",
}


def _stale_before() -> dict[str, object]:
    return {"stale_before": {"claim": timezone.now() - DeskSettings.current().windows["claim"]}}


@page(Can.VIEW)
def claims(request: Request) -> HttpResponseBase:
    rows = Claim.objects.filter(sandbox=False).order_by("-pk")
    if lists.wants_csv(request):
        return lists.export("claims", rows, _COLUMNS)
    return show(
        request,
        "claims/list.html",
        {"page": lists.page_of(request, rows.select_related("account", "current", "decision")), **_stale_before()},
    )


@page(Can.VIEW)
def claim_file(request: Request, number: str) -> HttpResponseBase:
    if (file := ClaimFile.of(number)) is None:
        raise Http404
    shows(request, file.subject)
    if lists.wants_csv(request):
        return lists.csv_response(number, HEADINGS, (one.cells for one in file.timeline()))
    if (claim := file.claim) is None:
        return show(request, "claims/file.html", {"file": file})
    observation, decision, now = (
        ObservationFields(posted(request, "observe")),
        DecisionFields(posted(request, "decide")),
        timezone.now(),
    )
    observation.describe(claim)
    decision.stand_beside(standing := claim.standing_decisions())
    if request.method == "POST":
        require(request.user, Can.DECIDE if decision.is_bound else Can.WORK)
    if submitted(observation, lambda _: observation.save(request.user, now)) or submitted(
        decision,
        lambda _: decide_scope(
            claim=claim, decided=decision.decided, replaces=decision.replaced, by=request.user, now=now
        ),
    ):
        messages.success(request, "Recorded.")
        return redirect("claim", number)
    context = {
        "claim": claim,
        "file": file,
        "standing": standing,
        "replaced": claim.decisions.exclude(pk__in=[one.pk for one in standing]).select_related("replaced_by"),
        "observation": observation,
        "decision": decision,
        **_stale_before(),
    }
    return show(request, "claims/file.html", context, status=status_of(observation, decision))
