"""The forms of the item page. Each `perform` makes one call."""

from datetime import datetime
from typing import Any, ClassVar, cast

from django import forms
from django.db import transaction
from django.utils import timezone

from harborconsole.audit.history import history_of
from harborconsole.billing import conflicts
from harborconsole.billing.models import Conflict
from harborconsole.console.forms import line, paragraph
from harborconsole.console.records import DecisionFields, ObservationFields
from harborconsole.conversations import answers, handoffs
from harborconsole.conversations.models import Handoff
from harborconsole.intake import scanning, uploads
from harborconsole.intake.models import Upload
from harborconsole.records.models import Claim, Policy
from harborconsole.reviews import actions, reservations
from harborconsole.reviews.models import Item, ItemOutcome, QueueSettings, Standing, State, Team
from harborconsole.reviews.teams import roles_in, works_in
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, allowed
from harborconsole.studio.versions import live_rules

_BY_THEMSELVES = (ItemOutcome.SETTLED, ItemOutcome.ANSWERED)


def record_of(item: Item) -> Policy | Claim:
    model = Policy if item.kind.endswith("_policy") else Claim
    # A resolved item may be about a policy that has since been removed.
    return model._base_manager.select_related("current", "account").get(pk=item.subject_id)


class ItemAction(forms.Form):
    name: ClassVar[str]
    needs: ClassVar[Can] = Can.WORK
    # The kinds of item that it is for. None stands for all.
    kinds: ClassVar[tuple[str, ...] | None] = None
    # Whether it finishes with the item, so that the next one may open.
    moves_on: ClassVar[bool] = True

    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, item: Item, data: Any = None) -> None:
        super().__init__(data, auto_id=f"{self.name}-%s")
        self.item = item
        self.prepare()

    def prepare(self) -> None:
        pass

    @property
    def typed(self) -> str:
        """The words that were sent with it."""
        texts = (field.data for field in self.visible_fields() if field.widget_type in ("text", "textarea"))
        return "; ".join(filter(None, texts))

    @classmethod
    def is_allowed(cls, item: Item, user: User) -> bool:
        return allowed(user, cls.needs)

    @classmethod
    def is_possible(cls, item: Item) -> bool:
        if cls.name in actions.TRANSITIONS:
            return cls.name in actions.available(item)
        return item.state != State.RESOLVED or cls.kinds is None

    @classmethod
    def fits(cls, item: Item) -> bool:
        return cls.kinds is None or item.kind in cls.kinds

    @classmethod
    def is_offered(cls, item: Item, user: User) -> bool:
        return cls.fits(item) and cls.is_allowed(item, user) and cls.is_possible(item)

    def perform(self, by: User, now: datetime) -> str:
        """Returns what to tell the person."""
        raise NotImplementedError

    def has_finished(self, by: User) -> bool:
        return self.moves_on


class Handling(ItemAction):
    """It changes the item and no record, so it is open to whoever works in the inbox that has the item."""

    @classmethod
    def is_allowed(cls, item: Item, user: User) -> bool:
        return works_in(item.team, user)

    def perform(self, by: User, now: datetime) -> str:
        return str(getattr(actions, self.name)(item=self.item, **self.cleaned_data, by=by, now=now).summary)


class Route(Handling):
    name = "route"
    team = forms.ModelChoiceField(Team.objects.all(), empty_label=None)
    note = line("Note for the team", required=False)

    def prepare(self) -> None:
        self.initial["team"] = self.item.team_id or QueueSettings.objects.get(queue=self.item.queue).default_team_id


class Resolve(Handling):
    name = "resolve"
    outcome = forms.ChoiceField(choices=[choice for choice in ItemOutcome.choices if choice[0] not in _BY_THEMSELVES])
    reason = line("Reason")


class Reopen(Handling):
    name, moves_on = "reopen", False
    note = line("Why reopen it?", required=False)


class SendBack(Handling):
    name = "send_back"
    note = line("Why send it back?")


class Assign(Handling):
    name = "assign"
    assignee = forms.ModelChoiceField(User.objects.none(), required=False, empty_label="Nobody")

    def prepare(self) -> None:
        self.fields["assignee"].queryset = User.objects.filter(is_active=True, role__in=roles_in(self.item.team))  # type: ignore[attr-defined]
        self.initial["assignee"] = self.item.assignee_id

    def has_finished(self, by: User) -> bool:
        return self.item.assignee not in (None, by)


class Undo(Handling):
    name, moves_on = "undo", False

    @classmethod
    def is_allowed(cls, item: Item, user: User) -> bool:
        """The slip may have been to send the item out of one's own inbox."""
        return super().is_allowed(item, user) or any(
            actions.can_undo(event, item, user) for event in history_of([item])
        )

    @transaction.atomic
    def perform(self, by: User, now: datetime) -> str:
        """The item is never free in between. The one that had opened after it is let go."""
        told = super().perform(by, now)
        reservations.reserve(item=self.item, version=self.item.version, by=by, now=now)
        reservations.release(by=by, but=[self.item.pk])
        return told


class Annotate(Handling):
    name, moves_on = "annotate", False
    note = line("Note")

    def perform(self, by: User, now: datetime) -> str:
        return actions.annotate(item=self.item, note=self.cleaned_data["note"], by=by, now=now).summary


class Observe(ObservationFields, ItemAction):
    name, kinds = "observe", ("stale_claim", "stale_policy", "unlabelled_claim", "unlabelled_policy")

    def prepare(self) -> None:
        self.describe(record_of(self.item))

    def perform(self, by: User, now: datetime) -> str:
        actions.expect(self.item, self.cleaned_data["version"])
        self.save(by, now)
        self.item.refresh_from_db()
        return (
            "Recorded the observation"
            if self.item.state == State.RESOLVED
            else "Recorded the observation. It is too old to close the item"
        )

    def has_finished(self, by: User) -> bool:
        return self.item.state == State.RESOLVED


class Decide(DecisionFields, ItemAction):
    name, needs, kinds = "decide", Can.DECIDE, (Handoff.Kind.QUESTION,)
    # The customer has still to be answered.
    moves_on = False
    claim = forms.ModelChoiceField(Claim.objects.none(), required=False, empty_label="Open a new claim for this loss")
    field_order = ["claim"]

    def prepare(self) -> None:
        policy_number = Handoff.objects.get(pk=self.item.subject_id).about
        claims = Claim.objects.filter(policy__number=policy_number, sandbox=False).select_related("decision")
        field = cast("forms.ModelChoiceField[Claim]", self.fields["claim"])
        if earlier := handoffs.claim_decided_for(self.item):
            self.initial["claim"], field.empty_label = earlier, None
        field.queryset = claims
        field.label_from_instance = lambda claim: f"{claim}: {claim.loss}"  # type: ignore[method-assign, assignment]
        self.stand_beside(decision for claim in claims for decision in claim.standing_decisions())

    def perform(self, by: User, now: datetime) -> str:
        data = {name: self.cleaned_data[name] for name in ("version", "claim")}
        claim = handoffs.answer_question(
            item=self.item, **data, decided=self.decided, replaces=self.replaced, by=by, now=now
        )
        return f"Recorded the decision on {claim}"


class AnswerCustomer(ItemAction):
    name = "answer"
    text = paragraph("Your answer, as the customer will read it", max_length=answers.MAX_CHARACTERS)
    overrule = line("If the guard objects, why it should be sent all the same", required=False)

    @classmethod
    def fits(cls, item: Item) -> bool:
        return item.conversation_id is not None

    def prepare(self) -> None:
        if self.item.standing == Standing.WAITING:
            self.initial["text"] = answers.suggested_answer(self.item, rules=live_rules(), now=timezone.now())

    def perform(self, by: User, now: datetime) -> str:
        data = self.cleaned_data | {"text": self.cleaned_data["text"].replace("\r\n", "\n")}
        verdict = answers.verdict_on(data["text"], item=self.item, rules=live_rules(), now=now)
        answers.give_answer(
            item=self.item, **data, verdict=verdict, may_overrule=allowed(by, Can.DECIDE), by=by, now=now
        )
        return "Answered the customer"


class ScanAgain(ItemAction):
    name, kinds, moves_on = "scan_again", (uploads.ITEM_KIND,), False

    @classmethod
    def is_possible(cls, item: Item) -> bool:
        return super().is_possible(item) and scanning.can_scan_again(Upload.objects.get(pk=item.subject_id))

    def perform(self, by: User, now: datetime) -> str:
        scanning.scan_again(upload=Upload.objects.get(pk=self.item.subject_id), by=by, now=now)
        return "The file will be scanned again"


class LeaveOut(ItemAction):
    name, kinds = "leave_out", (uploads.ITEM_KIND,)
    reason = line("Why leave it out?", help_text="Its requirement stays, as follow-up.")

    def perform(self, by: User, now: datetime) -> str:
        actions.expect(self.item, self.cleaned_data["version"])
        uploads.leave_out(
            uploads=[Upload.objects.get(pk=self.item.subject_id)], reason=self.cleaned_data["reason"], by=by, now=now
        )
        return "Left the file out"


class EndScan(ItemAction):
    name, kinds = "end_scan", (uploads.ITEM_KIND,)
    reason = line("Why stop waiting?", help_text="The file fails, and the customer has to send it again.")

    def perform(self, by: User, now: datetime) -> str:
        upload = Upload.objects.get(pk=self.item.subject_id)
        scanning.end_scan(upload=upload, reason=self.cleaned_data["reason"], by=by, now=now)
        return "Ended the scan"


class Ruling(ItemAction):
    needs, kinds = Can.DECIDE, (conflicts.ITEM_KIND,)
    _WITHDRAWN = "withdrawn"

    standing = forms.ChoiceField(label="Which observation stands?", widget=forms.RadioSelect)
    reason = line("Reason")
    reference = line("The source owner's reference", max_length=200)

    def prepare(self) -> None:
        self.conflict = Conflict.objects.get(pk=self.item.subject_id)
        self.states = [observation.state for observation in self.conflict.observations()]
        choices = [(state, f"“{state}” stands") for state in self.states]
        self.fields["standing"].choices = [*choices, (self._WITHDRAWN, "The source withdrew them")]  # type: ignore[attr-defined]

    def ruled(self, *also: str) -> dict[str, Any]:
        data = {name: self.cleaned_data[name] for name in ("reason", "reference", *also)}
        return {
            **data,
            "conflict": self.conflict,
            "standing": self.cleaned_data["standing"].replace(self._WITHDRAWN, ""),
        }


class Settle(Ruling):
    name = "settle"
    seen_states = forms.IntegerField(widget=forms.HiddenInput)

    def perform(self, by: User, now: datetime) -> str:
        conflicts.resolve_conflict(**self.ruled("seen_states"), by=by, now=now)
        return "Resolved the conflict"


class Resettle(Ruling):
    name, moves_on = "resettle", False
    sure = forms.BooleanField(label="Replace it. Customers are told the new state from now on.")

    @classmethod
    def is_possible(cls, item: Item) -> bool:
        return item.state == State.RESOLVED

    def perform(self, by: User, now: datetime) -> str:
        conflicts.change_resolution(**self.ruled("version"), by=by, now=now)
        return "Changed the resolution"


ACTIONS = {
    form.name: form
    for form in (
        Route,
        Resolve,
        Reopen,
        SendBack,
        Assign,
        Undo,
        Annotate,
        Observe,
        Decide,
        AnswerCustomer,
        ScanAgain,
        LeaveOut,
        EndScan,
        Settle,
        Resettle,
    )
}
