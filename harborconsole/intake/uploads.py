"""Take a customer's file, and let it be left out."""

import hashlib
import unicodedata
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.files import File
from django.db import transaction

from harborconsole.audit import history
from harborconsole.core.errors import ConflictError, RefusedError, TooLargeError, using_file_store
from harborconsole.core.fulltext import FullTextIndex
from harborconsole.core.text import new_reference, storable
from harborconsole.intake import drafts, files
from harborconsole.intake.late_files import is_late, lacks
from harborconsole.intake.models import Document, Draft, Submission, Upload
from harborconsole.intake.requirements import document_named
from harborconsole.records.models import Account
from harborconsole.reviews.models import Queue
from harborconsole.reviews.problems import NewItem, close_items, open_item

ITEM_KIND, LATE_KIND = "scan", "late_file"
FILE_NAMES = FullTextIndex("intake_upload", "name", by_prefix=True)
TOO_LARGE = f"The file is larger than {files.MAX_BYTES // 2**20} MB. Please send a smaller one."
MAX_FILES_PER_CONVERSATION = 100


def store_file(*, file: "File[Any]", satisfies: str, account: Account, now: datetime, scanner: str = "") -> Upload:
    """Write the bytes, before any transaction, so that a row never names a file that is not there.

    The row is unsaved.
    """
    if file.size > files.MAX_BYTES:
        raise TooLargeError("file", TOO_LARGE)
    upload = Upload(
        file_id=new_reference("HC-FILE"),
        account=account,
        document=_document(satisfies),
        name=unicodedata.normalize("NFC", storable(file.name or "file"))[-255:],
        size=file.size,
        uploaded_at=now,
        scanner=scanner or settings.SCANNER,
    )
    try:
        upload.content_type, upload.due_at = files.content_type_of(file), now
    except files.UnusableError as error:
        upload.state, upload.reason = Upload.State.FAILED, str(error)
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    upload.sha256 = digest.hexdigest()
    with using_file_store():
        upload.file.save(f"uploads/{now:%Y/%m}/{upload.file_id}", file, save=False)
    return upload


def discard_unless_recorded(upload: Upload) -> None:
    """Bytes that no row names would be kept for ever, and missed by an erasure."""
    if not Upload.objects.filter(file_id=upload.file_id).exists():
        with using_file_store():
            upload.file.delete(save=False)


def comparable(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _document(satisfies: str) -> Document:
    if document := document_named(satisfies):
        return document
    raise RefusedError("satisfies", f"Must be one of {', '.join(document.key for document in Document.objects.all())}.")


@transaction.atomic
def attach(
    *, upload: Upload, conversation_id: int | None, now: datetime, to: Draft | None = None, by: object = "The customer"
) -> None:
    """The file joins the draft named, filed or not. With none named, `_draft_for` chooses."""
    earlier = (
        Upload.objects.filter(conversation_id=conversation_id) if conversation_id else Upload.objects.filter(draft=to)
    )
    if earlier.count() >= MAX_FILES_PER_CONVERSATION:
        discard_unless_recorded(upload)
        raise TooLargeError("file", f"A conversation takes at most {MAX_FILES_PER_CONVERSATION} files.")
    chosen = to or _draft_for(upload.document, conversation_id)
    upload.conversation_id, upload.draft = conversation_id, chosen and drafts.locked(chosen.pk)
    upload.save()
    FILE_NAMES.add([(upload.pk, upload.name)])
    history.record(
        "file.uploaded", f"Uploaded {upload} as {upload.document}", subject=upload, by=by, at=now, note=upload.reason
    )
    if upload.draft:
        _joined(upload, upload.draft, now)
    if upload.state == Upload.State.PROCESSING:
        problem = _item_for(upload, Queue.SCANNING, ITEM_KIND, f"{upload} is waiting for its scan")
        open_item(replace(problem, closes_itself=True), now=now)


def _draft_for(document: Document, conversation_id: int | None) -> Draft | None:
    """The open draft, or else the last report if it lacks this document. With neither, the file waits for the next."""
    latest = Draft.objects.filter(conversation_id=conversation_id).order_by("pk").last()
    submission = latest and Submission.objects.filter(draft=latest).first()
    return latest if not submission or lacks(submission, document) else None


def _joined(upload: Upload, draft: Draft, now: datetime) -> None:
    drafts.refresh(draft, now=now)
    # An outside claims system is sent a report once, so only a person can bring it a later file.
    if settings.CLAIMS_URL and upload.state != Upload.State.FAILED and Submission.objects.filter(draft=draft).exists():
        open_item(_item_for(upload, Queue.REQUESTS, LATE_KIND, f"{upload} came after {draft} was filed"), now=now)


def _item_for(upload: Upload, queue: Queue, kind: str, title: str) -> NewItem:
    return NewItem(
        queue=queue,
        kind=kind,
        subject_id=upload.pk,
        title=title,
        party=upload.account.party,
        reference=upload.draft.number if upload.draft else "",
        product=upload.draft.policy.product if upload.draft else "",
        conversation_id=upload.conversation_id,
    )


@transaction.atomic
def move(*, upload: Upload, to: Draft, by: object, now: datetime) -> None:
    """Give a stranded file to the report that it was meant for."""
    upload = locked(upload)
    if to.account_id != upload.account_id:
        raise RefusedError("draft", f"{to} is another customer's report.")
    _require_not_submitted(upload)
    left, upload.draft = upload.draft, drafts.locked(to.pk)
    if left != to:
        upload.save(update_fields=["draft"])
        history.record("file.moved", f"Moved {upload} to {to}", subject=upload, by=by, at=now)
        _joined(upload, upload.draft, now)
        if left:
            drafts.refresh(left, now=now)


def _require_not_submitted(upload: Upload) -> None:
    submission = Submission.objects.filter(draft=upload.draft_id).first()
    if submission and not is_late(upload, submission):
        raise ConflictError("file", f"{upload.draft} was already submitted with {upload}.")


def locked(upload: Upload) -> Upload:
    """Locks the draft before the file, as everything else does."""
    draft_id = Upload.objects.values_list("draft", flat=True).get(pk=upload.pk)
    draft = drafts.locked(draft_id) if draft_id else None
    upload = Upload.objects.select_for_update().get(pk=upload.pk)
    upload.draft = draft or (drafts.locked(upload.draft_id) if upload.draft_id else None)
    return upload


@transaction.atomic
def leave_out(*, uploads: list[Upload], reason: str, by: object, now: datetime) -> None:
    """The files of one draft, as one change. Their requirements stay, as follow-up."""
    for upload in (uploads := [locked(upload) for upload in uploads]):
        _require_not_submitted(upload)
        if Upload.objects.filter(pk=upload.pk, left_out=False).update(left_out=True):
            history.record("file.left_out", f"Left out {upload}", subject=upload, by=by, at=now, note=reason)
    close_items(ITEM_KIND, [upload.pk for upload in uploads], why="the file was left out", note=reason, by=by, now=now)
    if uploads and uploads[0].draft:
        drafts.refresh(uploads[0].draft, now=now)
