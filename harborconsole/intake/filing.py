"""File a confirmed draft exactly once.

The submission is committed before the claims system is called, and outside that transaction. Whatever then goes
wrong, the row is there for the worker to follow up, and its unique draft rules out a second one.
"""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction

from harborconsole.audit import history
from harborconsole.core.leases import Clock, backoff, claim_due
from harborconsole.intake import drafts
from harborconsole.intake.claims_system import ClaimsSystem, NoAnswerError, claims_system_for
from harborconsole.intake.models import Draft, Step, Submission
from harborconsole.intake.receipts import Receipt, draft_receipt, submission_receipt
from harborconsole.records.status import refusal
from harborconsole.reviews.models import Queue
from harborconsole.reviews.problems import NewItem, close_items, open_item

ITEM_KIND = "unacknowledged"
_LEASE = timedelta(seconds=30)


def submit(*, draft: Draft, templates: Mapping[str, str], now: datetime, system: ClaimsSystem | None = None) -> Receipt:
    with transaction.atomic():
        draft = drafts.locked(draft.pk)
        if earlier := Submission.objects.filter(draft=draft).first():
            return submission_receipt(earlier, replay=True)
        if not draft.policy.is_held_by(draft.account):
            return refusal("wrong_policy_subject", policy_number=draft.policy.number)
        present = drafts.refresh(draft, now=now)
        if present.obstacle == "awaiting_confirmation":
            return draft_receipt(present.version, templates, status=present.obstacle)
        if present.obstacle:
            return draft_receipt(present.version, templates, status="blocked", reason=present.obstacle)
        submission = Submission.objects.create(draft=draft, version=present.version, at=now, due_at=now + _LEASE)
        history.record("draft.submitted", f"Submitted {present.version}", subject=draft, by=history.SYSTEM, at=now)
    try:
        _acknowledge(submission, (system or claims_system_for(draft)).file(submission, now), now)
    except NoAnswerError:
        _ask_a_person(submission, now)
    return submission_receipt(submission, replay=False)


def look_up(*, submission: Submission, now: datetime) -> Receipt:
    if submission.reference:
        return submission_receipt(submission, if_filed="filed")
    with suppress(NoAnswerError):
        if reference := claims_system_for(submission.draft).find(submission.draft):
            _acknowledge(submission, reference, now)
    return submission_receipt(submission, if_filed="acknowledged", if_not="unknown")


def follow_up_pending(clock: Clock) -> None:
    """Find each unacknowledged submission by its draft id, and send it again only if the claims system never got it."""
    for submission in claim_due(Submission.objects.filter(reference=""), clock=clock, lease=_LEASE):
        system = claims_system_for(submission.draft)
        try:
            _acknowledge(submission, system.find(submission.draft) or system.file(submission, clock()), clock())
        except NoAnswerError:
            _ask_a_person(submission, clock())


@transaction.atomic
def _acknowledge(submission: Submission, reference: str, now: datetime) -> None:
    if Submission.objects.filter(pk=submission.pk, reference="").update(reference=reference, due_at=None):
        Draft.objects.filter(pk=submission.draft_id).update(waits_on=Step.DONE)
        history.record("draft.filed", f"Filed as {reference}", subject=submission.draft, by="The claims system", at=now)
        close_items(
            ITEM_KIND, [submission.draft_id], why=f"the claims system has it as {reference}", by=history.SYSTEM, now=now
        )
    submission.refresh_from_db()


@transaction.atomic
def _ask_a_person(submission: Submission, now: datetime) -> None:
    retry_at = now + backoff(submission.attempts + 3, longest=timedelta(minutes=10))
    if Submission.objects.filter(pk=submission.pk, reference="").update(due_at=retry_at):
        draft = submission.draft
        title = f"The claims system has not acknowledged {draft}"
        open_item(
            NewItem(
                queue=Queue.REQUESTS,
                kind=ITEM_KIND,
                subject_id=draft.pk,
                title=title,
                party=draft.account.party,
                reference=draft.number,
                product=draft.policy.product,
                conversation_id=draft.conversation_id,
            ),
            now=now,
        )
