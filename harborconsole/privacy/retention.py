"""Remove what is older than the owner keeps it. Records and billing observations never expire."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.template.defaultfilters import pluralize

from harborconsole.audit import history
from harborconsole.conversations.models import Conversation, Entry, Turn
from harborconsole.core.batches import let_others_write
from harborconsole.core.leases import Clock, claim_due
from harborconsole.imports.models import Import
from harborconsole.intake import uploads
from harborconsole.intake.models import Draft, Submission, Upload, Version
from harborconsole.privacy import holds, removal
from harborconsole.privacy.belongings import Belongings, Ids, ids_of, of_sandboxes
from harborconsole.privacy.import_files import forget_import, may_hold, remembered_imports
from harborconsole.privacy.models import Hold, Retention
from harborconsole.privacy.traces import Traces
from harborconsole.records.models import Account
from harborconsole.reviews.models import Item, State
from harborconsole.reviews.problems import key_of
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require

PERIODS = ("conversation_days", "file_days", "closed_item_days")
_SWEPT_EVERY = timedelta(days=1)
_LEASE = timedelta(minutes=5)
_WHY = "Removed what had expired"


@transaction.atomic
def set_retention(*, days: dict[str, int | None], by: User, now: datetime) -> None:
    require(by, Can.ADMINISTER)
    retention = Retention.locked()
    if changed := {name: days[name] for name in PERIODS if days[name] != getattr(retention, name)}:
        Retention.objects.update(**changed, due_at=now)
        summary = "; ".join(_described(name, count) for name, count in changed.items())
        history.record("setting.changed", f"Keep {summary}", subject=retention, by=by, at=now, days=changed)


def _described(period: str, days: int | None) -> str:
    what = period.removesuffix("_days").replace("_", " ")
    return f"{what}s for {days:,} day{pluralize(days)}" if days else f"{what}s for ever"


def _old_conversations(before: datetime, held: Belongings) -> QuerySet[Conversation]:
    """Nothing has happened in them since, and nothing waits to be done."""
    its = {"conversation_id": OuterRef("pk")}
    alive = (
        Entry.objects.filter(**its, at__gte=before),
        Turn.objects.filter(**its, at__gte=before),
        Upload.objects.filter(**its, uploaded_at__gte=before),
        Version.objects.filter(draft__conversation_id=OuterRef("pk"), at__gte=before),
        Item.objects.filter(Q(resolved_at__gte=before) | ~Q(state=State.RESOLVED), **its),
    )
    old = Conversation.objects.filter(*(~Exists(rows) for rows in alive), started_at__lt=before)
    return old.exclude(pk__in=held.conversations)


def _expire_conversations(ids: Ids, held: Belongings, now: datetime) -> None:
    """A filed report stays, with its files. A sandbox goes whole with its one conversation."""
    drafts = ids_of(Draft.objects.filter(conversation_id__in=ids, submission=None)) - held.drafts
    files = ids_of(Upload.objects.filter(Q(conversation_id__in=ids, draft=None) | Q(draft__in=drafts)))
    scans = Item.objects.filter(key__in=[key_of(uploads.ITEM_KIND, pk) for pk in files])
    sandboxes = Conversation.objects.filter(pk__in=ids, sandbox=True).values("account")
    things = Belongings(conversations=ids, drafts=drafts, uploads=files, items=ids_of(scans)) | of_sandboxes(
        ids_of(Account.objects.filter(number__in=sandboxes, sandbox=True))
    )
    removal.remove(things - held, why=_WHY, by=history.SYSTEM, now=now)


def _old_items(before: datetime, held: Belongings) -> QuerySet[Item]:
    return Item.objects.filter(state=State.RESOLVED, resolved_at__lt=before).exclude(pk__in=held.items)


def _expire_items(ids: Ids, _held: Belongings, now: datetime) -> None:
    removal.remove(Belongings(items=ids), why=_WHY, by=history.SYSTEM, now=now)


def _old_files(before: datetime, held: Belongings) -> QuerySet[Upload]:
    """Other than those that a scanner, or the claims system, has still to see."""
    old = Upload.objects.filter(uploaded_at__lt=before).exclude(file="").exclude(state=Upload.State.PROCESSING)
    unacknowledged = Submission.objects.filter(draft=OuterRef("draft"), reference="")
    return old.filter(~Exists(unacknowledged)).exclude(pk__in=held.uploads)


def _expire_files(ids: Ids, _held: Belongings, now: datetime) -> None:
    for upload in Upload.objects.filter(pk__in=ids):
        removal.discard([upload.file.name, upload.preview.name])
        history.record("file.expired", f"{upload} has expired", subject=upload, by=history.SYSTEM, at=now)
        # A report must never be filed as having a document that is no longer there.
        if not Submission.objects.filter(draft=upload.draft_id).exists():
            uploads.leave_out(uploads=[upload], reason="It has expired.", by=history.SYSTEM, now=now)
    Upload.objects.filter(pk__in=ids).update(file="", preview="")


def _old_imports(before: datetime, _held: Belongings) -> QuerySet[Import]:
    return remembered_imports().filter(at__lt=before, due_at=None)


def _expire_imports(ids: Ids, _held: Belongings, _now: datetime) -> None:
    for job in Import.objects.filter(pk__in=ids):
        forget_import(job, why="The file has expired.")


def _held_imports(ids: Ids) -> Ids:
    held = Traces(holds.held_numbers())
    return frozenset(job.pk for job in Import.objects.filter(pk__in=ids) if may_hold(job, held))


@dataclass(frozen=True, slots=True)
class _Kind:
    name: str
    period: str
    old: Callable[[datetime, Belongings], QuerySet[Any]]
    expire: Callable[[Ids, Belongings, datetime], None]
    # For a hold that only the content shows, which is too slow to read in a transaction.
    also_held: Callable[[Ids], Ids] = lambda _ids: frozenset()

    def expired(self, days: int | None, held: Belongings, now: datetime) -> QuerySet[Any]:
        old = self.old(now - timedelta(days=days or 0), held)
        return old if days else old.none()


_KINDS = (
    _Kind("Conversations", "conversation_days", _old_conversations, _expire_conversations),
    _Kind("Closed items", "closed_item_days", _old_items, _expire_items),
    _Kind("Customers' files", "file_days", _old_files, _expire_files),
    _Kind("Imported files", "file_days", _old_imports, _expire_imports, _held_imports),
)


def would_remove(days: dict[str, int | None], now: datetime) -> dict[str, int]:
    held = holds.held()
    return {kind.name: count for kind in _KINDS if (count := kind.expired(days[kind.period], held, now).count())}


def run_due(clock: Clock) -> None:
    for _ in claim_due(Retention.objects.all(), clock=clock, lease=_LEASE):
        swept = Retention.objects.values(*PERIODS).get()
        removed = {kind.name: count for kind in _KINDS if (count := _sweep(kind, clock))}
        removal.delete_discarded_files()
        if removed:
            removal.clear_remains()
            summary = "Expired: " + ", ".join(f"{name.lower()} {count:,}" for name, count in removed.items())
            history.record("retention.swept", summary, subject=Retention.current(), by=history.SYSTEM, at=clock())
        # If the periods were changed meanwhile, it stays due.
        Retention.objects.filter(**swept).update(due_at=clock() + _SWEPT_EVERY, attempts=0)


def _sweep(kind: _Kind, clock: Clock) -> int:
    """Each batch is looked for outside a transaction, and looked at again within a short one."""
    removed = last = 0
    while True:
        known_holds = set(holds.in_force())
        expired = kind.expired(getattr(Retention.current(), kind.period), holds.covered_by(*known_holds), clock())
        if not (found := ids_of(expired.filter(pk__gt=last).order_by("pk")[: removal.AT_ONCE])):
            return removed
        removed += _expire(kind, found - kind.also_held(found), known_holds, clock())
        last = max(found)
        let_others_write()


@transaction.atomic
def _expire(kind: _Kind, found: Ids, known_holds: set[Hold], now: datetime) -> int:
    days = getattr(holds.lock(known_holds), kind.period)
    held = holds.held()
    expired = kind.expired(days, held, now)
    # Locked first and judged after, so that a turn which was being stored counts as life in its conversation.
    ids = ids_of(expired.filter(pk__in=ids_of(expired.model.objects.select_for_update().filter(pk__in=found))))
    kind.expire(ids, held, now)
    Retention.objects.update(due_at=now + _LEASE)
    return len(ids)
