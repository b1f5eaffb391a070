"""The six intake tools."""

from abc import abstractmethod
from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field

from harborconsole.conversations.handoffs import hand_off
from harborconsole.conversations.models import Handoff
from harborconsole.conversations.tools.base import Asked, Receipt, Tool, ToolContext, not_on_account, promised_within
from harborconsole.intake import drafts, filing, uploads
from harborconsole.intake.models import Draft, Submission
from harborconsole.intake.receipts import draft_receipt, submission_receipt
from harborconsole.intake.requirements import loss_types_for
from harborconsole.records.inputs import Code, Day, Sentence
from harborconsole.records.status import refusal

LossType = Annotated[
    Code,
    AfterValidator(lambda code: code.replace("_", " ")),
    Field(description="theft, water damage, storm damage, accidental damage or collision"),
]


def _refused(loss: drafts.Loss, context: ToolContext) -> Receipt | None:
    reason = drafts.objection_to(loss, context.now)
    return (
        refusal(reason, policy_number=loss.policy.number, loss_types=loss_types_for(loss.policy.product))
        if reason
        else None
    )


class StartDraft(Tool):
    """Start a draft report of a loss. A draft is not a filed claim."""

    policy_number: Asked
    loss_type: LossType
    loss_date: Day
    loss_summary: Sentence

    prose = ("loss_summary",)

    def run(self, context: ToolContext) -> Receipt:
        if not (policy := context.policy(self.policy_number)):
            return not_on_account(policy_number=self.policy_number)
        loss = drafts.Loss(policy, self.loss_type, self.loss_date, self.loss_summary)
        if refused := _refused(loss, context):
            return refused
        present = drafts.start_draft(loss=loss, conversation_id=context.conversation.pk, now=context.now)
        return draft_receipt(present.version, context.rules.rulebook.contracts, status="drafted")


class _DraftChange(Tool):
    draft_id: Asked

    def run(self, context: ToolContext) -> Receipt:
        if not (found := drafts.draft_named(context.account, self.draft_id)):
            return not_on_account(draft_id=self.draft_id)
        draft = drafts.locked(found.pk)
        if submission := Submission.objects.filter(draft=draft).first():
            return self.too_late(submission)
        return self.change(draft, context)

    def too_late(self, submission: Submission) -> Receipt:
        return submission_receipt(submission, if_filed="blocked", if_not="blocked", reason="already_submitted")

    @abstractmethod
    def change(self, draft: Draft, context: ToolContext) -> Receipt: ...


class UpdateDraft(_DraftChange):
    """Change a draft. The customer must then confirm it again."""

    policy_number: Asked | None = None
    loss_type: LossType | None = None
    loss_date: Day | None = None
    loss_summary: Sentence | None = None

    prose = ("loss_summary",)

    def change(self, draft: Draft, context: ToolContext) -> Receipt:
        number = self.policy_number or draft.policy.number
        if not (policy := context.policy(number)):
            return not_on_account(policy_number=number)
        loss = drafts.Loss(
            policy,
            self.loss_type or draft.loss_type,
            self.loss_date or draft.loss_date,
            self.loss_summary or draft.loss_summary,
        )
        if refused := _refused(loss, context):
            return refused
        present = drafts.update_draft(draft=draft, loss=loss, now=context.now)
        return draft_receipt(present.version, context.rules.rulebook.contracts, status="updated")


class CheckAttachments(_DraftChange):
    """The state of each file of a draft. `exclude` leaves files out, by name or id."""

    exclude: Annotated[list[str], Field(max_length=uploads.MAX_FILES_PER_CONVERSATION)] | None = None

    def too_late(self, submission: Submission) -> Receipt:
        return (
            super().too_late(submission)
            if self.exclude
            else submission_receipt(submission, if_filed="checked", if_not="checked")
        )

    def change(self, draft: Draft, context: ToolContext) -> Receipt:
        wanted = {uploads.comparable(name) for name in self.exclude or ()}
        known = {
            upload: {uploads.comparable(upload.name), uploads.comparable(upload.file_id)}
            for upload in draft.uploads.all()
        }
        excluded = [upload for upload, names in known.items() if names & wanted]
        uploads.leave_out(
            uploads=excluded, reason="The customer chose to go on without it.", by="The assistant", now=context.now
        )
        unknown = sorted(wanted.difference(*known.values()))
        version = drafts.refresh(draft, now=context.now).version
        return draft_receipt(
            version,
            context.rules.rulebook.contracts,
            status="checked",
            **({"no_such_files": unknown} if unknown else {}),
        )


class SubmitReport(Tool):
    """File a draft.

    It is filed only if the customer has confirmed its present version; otherwise read `message` back to them.
    """

    calls_out: ClassVar[bool] = True
    draft_id: Asked

    def run(self, context: ToolContext) -> Receipt:
        if not (draft := drafts.draft_named(context.account, self.draft_id)):
            return not_on_account(draft_id=self.draft_id)
        return filing.submit(draft=draft, templates=context.rules.rulebook.contracts, now=context.now)


class CheckSubmission(Tool):
    """Whether a report is filed, by its draft id or intake reference."""

    calls_out: ClassVar[bool] = True
    reference: Asked

    def run(self, context: ToolContext) -> Receipt:
        if not (draft := drafts.draft_named(context.account, self.reference)):
            return not_on_account(reference=self.reference)
        if submission := Submission.objects.filter(draft=draft).first():
            return filing.look_up(submission=submission, now=context.now)
        return {"status": "not_submitted", "draft_id": draft.number, "filed": False}


class RouteIntake(Tool):
    """Pass a draft or a submission to the claims intake team."""

    reference: Asked
    reason: Sentence

    prose = ("reason",)

    def run(self, context: ToolContext) -> Receipt:
        if not (draft := drafts.draft_named(context.account, self.reference)):
            return not_on_account(reference=self.reference)
        handoff = hand_off(
            conversation=context.conversation,
            kind=Handoff.Kind.INTAKE,
            about=draft.number,
            description=self.reason,
            now=context.now,
        )
        return {
            "status": "routed",
            "desk_reference": handoff.reference,
            "reference": self.reference,
            "next_review_step": f"The claims intake team replies {promised_within()}.",
        }
