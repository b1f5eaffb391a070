"""The fields with which a person records an observation or a decision."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django import forms
from django.db import transaction
from pydantic import ValidationError

from guards.phrasing import spoken
from harborconsole.console.forms import line
from harborconsole.console.stale_forms import NoticesChanges
from harborconsole.core.errors import ConflictError, refusal_from
from harborconsole.records.inputs import POLICY_STATES, ClaimObservationIn, DecisionIn, PolicyObservationIn
from harborconsole.records.models import Claim, Decision, Policy
from harborconsole.records.observations import observe
from harborconsole.staff.models import User

# Customers are told the stage, so free text would let anyone announce a decision.
_STAGES = ("filed", "awaiting evidence", "under review", "adjuster assigned", "inspection booked", "closed")


class ObservationFields(NoticesChanges, forms.Form):
    state = forms.ChoiceField()
    source = line("Source", max_length=200, placeholder="Claims system, checked by hand")
    observed_at = forms.DateTimeField(
        required=False, help_text="Empty means now.", widget=forms.DateTimeInput({"type": "datetime-local"})
    )

    def describe(self, record: Policy | Claim) -> None:
        self.record = record
        self.initial["state"] = spoken(str(record.current or ""))
        label, states = "State", POLICY_STATES
        if isinstance(record, Claim):
            label, states = "Stage", (*_STAGES, self.initial["state"])
        self.fields["state"] = forms.ChoiceField(label=label, choices={state: state for state in states if state})

    @transaction.atomic
    def save(self, by: User, now: datetime) -> None:
        data, before = self.cleaned_data, self.record.current
        stored = type(self.record).objects.select_for_update().filter(pk=self.record.pk).first()
        if stored and stored.current_id != self.record.current_id:
            raise ConflictError("state", f"{self.record} changed while you had it open: it was observed just now.")
        fields: dict[str, Any] = {"source": data["source"], "observed_at": data["observed_at"] or now}
        try:
            if isinstance(self.record, Policy):
                observed: PolicyObservationIn | ClaimObservationIn = PolicyObservationIn(state=data["state"], **fields)
            else:
                observed = ClaimObservationIn(stage=data["state"], stage_recorded_at=fields["observed_at"], **fields)
        except ValidationError as error:
            raise refusal_from(error) from error
        if isinstance(observed, ClaimObservationIn) and before and before.state == observed.stage:
            observed.stage_recorded_at, observed.next_review_step = before.state_since, before.next_step or None
        observe(record=self.record, observed=observed, by=by, now=now)


class DecisionFields(forms.Form):
    # The page insists on it. A post that has only words, as earlier pages made, is settled from them.
    result = forms.ChoiceField(
        choices=Decision.Result, required=False, widget=forms.RadioSelect(attrs={"required": True})
    )
    outcome = line(
        "In words", placeholder="covered subject to the 500 USD deductible", help_text="Customers are told these words."
    )
    applies_to = line("Applies to", max_length=160, initial="this claim only")
    deductible = line("Deductible", required=False, max_length=40, placeholder="500 USD")
    limit = line("Limit", required=False, max_length=40)
    excluded = line("What is not covered", required=False, help_text="Put a semicolon between items.")
    replaces = forms.TypedChoiceField(
        label="Does it replace a decision?",
        required=False,
        coerce=lambda pk: Decision.objects.get(pk=pk),
        empty_value=None,
        error_messages={"invalid_choice": "That decision was replaced while you had this open."},
    )
    sure = forms.BooleanField(label="Replace it. Customers are no longer told the old one.", required=False)

    def stand_beside(self, standing: Iterable[Decision]) -> None:
        choices = {one.pk: f"Yes, {one}: {one.outcome} ({one.applies_to})" for one in standing}
        self.fields["replaces"].choices = {"": "No, it stands beside the others", **choices}  # type: ignore[attr-defined]
        if not choices:
            del self.fields["replaces"], self.fields["sure"]

    def clean_sure(self) -> bool:
        if (replaced := self.cleaned_data.get("replaces")) and not self.cleaned_data["sure"]:
            raise forms.ValidationError(f"Confirm that {replaced} is to be replaced.")
        return bool(self.cleaned_data["sure"])

    @property
    def replaced(self) -> Decision | None:
        return self.cleaned_data.get("replaces")

    @property
    def decided(self) -> DecisionIn:
        try:
            return DecisionIn(
                **{name: value for name in DecisionIn.model_fields if (value := self.cleaned_data.get(name))}
            )
        except ValidationError as error:
            raise refusal_from(error) from error
