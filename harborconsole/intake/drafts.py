"""Start and change drafts. Every change to a field or to the material makes a new version."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db import transaction
from django.db.models import Q

from guards import material
from harborconsole.audit import history
from harborconsole.core.text import new_reference
from harborconsole.intake.models import Confirmation, Draft, LossType, Step, Submission, Upload, Version
from harborconsole.intake.requirements import loss_types_for, requirements_for
from harborconsole.records.models import Account, Policy

# It is already tomorrow somewhere.
_FURTHEST_AHEAD_OF_UTC = timedelta(hours=14)
_STEPS = {
    "attachment_state_unknown": Step.FILES,
    "required_material_missing": Step.FILES,
    "awaiting_confirmation": Step.CONFIRMATION,
    "unconfirmed_report": Step.CONFIRMATION,
    None: Step.FILING,
}


@dataclass(frozen=True, slots=True)
class Loss:
    policy: Policy
    loss_type: str
    loss_date: date
    loss_summary: str


@dataclass(frozen=True, slots=True)
class Present:
    """A draft as it stands. `obstacle` is why it may not be submitted."""

    version: Version
    obstacle: str | None = None


def objection_to(loss: Loss, now: datetime) -> str | None:
    if loss.loss_date > (now + _FURTHEST_AHEAD_OF_UTC).date():
        return "future_loss_date"
    return None if loss.loss_type in loss_types_for(loss.policy.product) else "loss_type_not_on_policy"


def draft_named(account: Account, reference: str) -> Draft | None:
    """By its own number, or by the reference that it was filed under."""
    return Draft.objects.filter(Q(number=reference) | Q(submission__reference=reference), account=account).first()


def locked(draft_id: int) -> Draft:
    """Everything that reads or changes a draft's material takes this lock first."""
    return Draft.objects.select_for_update(of=["self"]).select_related("policy", "account").get(pk=draft_id)


@transaction.atomic
def start_draft(*, loss: Loss, conversation_id: int, now: datetime) -> Present:
    draft = Draft(
        number=new_reference("HC-FD"), account=loss.policy.account, conversation_id=conversation_id, started_at=now
    )
    _describe(draft, loss)
    Upload.objects.filter(conversation_id=conversation_id, draft=None).update(draft=draft)
    return refresh(draft, now=now)


@transaction.atomic
def update_draft(*, draft: Draft, loss: Loss, now: datetime) -> Present:
    """`draft` is locked and not submitted."""
    _describe(draft, loss)
    return refresh(draft, now=now)


def _describe(draft: Draft, loss: Loss) -> None:
    draft.policy, draft.loss_type, draft.loss_date, draft.loss_summary = (
        loss.policy,
        loss.loss_type,
        loss.loss_date,
        loss.loss_summary,
    )
    draft.save()


def refresh(draft: Draft, *, now: datetime) -> Present:
    """Read a locked draft's material afresh, and keep a new version if anything differs. A submitted draft is fixed."""
    if submission := Submission.objects.filter(draft=draft).select_related("version__draft").first():
        return Present(submission.version)
    requirements = requirements_for(draft.loss_type)
    uploads = [upload.as_material for upload in draft.uploads.select_related("document")]
    content = {
        "policy_number": draft.policy.number,
        "loss_type": draft.loss_type,
        "loss_date": draft.loss_date.isoformat(),
        "loss_summary": draft.loss_summary,
        **material.material(requirements, uploads),
    }
    version = draft.versions.last()
    if version is None or version.content != content:
        version = draft.versions.create(number=version.number + 1 if version else 1, content=content, at=now)
        history.record("draft.version", f"Draft {version} was saved", subject=draft, by=history.SYSTEM, at=now)
    confirmed = confirmed_version(draft)
    obstacle = material.obstacle(
        requirements, uploads, version=version.number, confirmed_version=confirmed.number if confirmed else None
    )
    Draft.objects.filter(pk=draft.pk).update(waits_on=_STEPS[obstacle])
    return Present(version, obstacle)


@contextmanager
def following_the_requirements(*, now: datetime) -> Iterator[None]:
    """After a change of the required documents, refresh the open drafts that it concerns.

    Each has its own transaction, since there may be many. One that is missed is refreshed when a tool next reads it.
    """
    before = {loss_type: requirements_for(loss_type) for loss_type in LossType.values}
    yield
    changed = [loss_type for loss_type, required in before.items() if requirements_for(loss_type) != required]
    for pk in list(Draft.objects.filter(loss_type__in=changed, submission=None).values_list("pk", flat=True)):
        with transaction.atomic():
            refresh(locked(pk), now=now)


def confirmed_version(draft: Draft) -> Version | None:
    """The highest version whose last answer was yes."""
    answers = (
        Confirmation.objects.filter(version__draft=draft).select_related("version").order_by("version__number", "pk")
    )
    last_answers = {answer.version: answer.confirmed for answer in answers}
    return next((version for version, confirmed in reversed(last_answers.items()) if confirmed), None)


@transaction.atomic
def answer_read_back(*, version: Version, confirmed: bool, now: datetime) -> Confirmation:
    draft = locked(version.draft_id)
    answer = Confirmation.objects.create(version=version, confirmed=confirmed, at=now)
    history.record(
        "draft.answered",
        f"{str(answer).capitalize()} {version}",
        subject=draft,
        by="The customer",
        at=now,
        note=version.read_back,
    )
    refresh(draft, now=now)
    return answer
