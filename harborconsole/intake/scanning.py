"""Scan files in the worker. A file is received only when it has opened and its scanner has called it clean."""

from datetime import datetime, timedelta

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import transaction

from harborconsole.audit import history
from harborconsole.core.errors import ConflictError, FileStoreError, using_file_store
from harborconsole.core.leases import Clock, backoff, claim_due
from harborconsole.intake import clamd, drafts, files, uploads
from harborconsole.intake.models import Scanner, Upload
from harborconsole.reviews.problems import close_items

INFECTED = "The file did not pass the virus scan. Please send another copy, such as a new photo of it."
UNSCANNABLE = "The file could not be scanned. Please upload it again."
TOO_MUCH_TO_SCAN = "The file holds more than the virus scanner can check. Please send a smaller copy, or fewer pages."
ENCRYPTED = "The file has a password or an encrypted part, so it cannot be scanned. Please send a copy without one."
# clamd also answers FOUND for what it could not look into. Such a file is neither infected nor clean.
_NOT_INFECTIONS = {
    "Heuristics.Limits.Exceeded": TOO_MUCH_TO_SCAN,
    "Heuristics.Encrypted.": ENCRYPTED,
    "Heuristics.Broken.Media.": files.DAMAGED,
}


def scan_due(clock: Clock) -> None:
    # Outlasts a slow scanner. After it, the file of a worker that died is due again.
    lease = timedelta(seconds=settings.CLAMD_TIMEOUT + 10)
    for upload in claim_due(Upload.objects.filter(state=Upload.State.PROCESSING), clock=clock, lease=lease):
        try:
            _scan(upload, clock)
        except (clamd.ScannerDownError, FileStoreError) as error:
            why = str(error) if isinstance(error, clamd.ScannerDownError) else "The file store did not answer"
            retry_at = clock() + backoff(upload.attempts, longest=timedelta(minutes=1))
            Upload.objects.filter(pk=upload.pk, state=Upload.State.PROCESSING).update(
                scan_error=why[:200], due_at=retry_at
            )


def _scan(upload: Upload, clock: Clock) -> None:
    content = _content(upload)
    # The scanner goes first, so that the decoders never see a file that it knows to be infected.
    if (
        upload.scanner == Scanner.CLAMD
        and (found := clamd.scan(content, address=settings.CLAMD_ADDRESS, timeout=settings.CLAMD_TIMEOUT)) is not None
    ):
        cause = next((cause for name, cause in _NOT_INFECTIONS.items() if found.startswith(name)), INFECTED)
        _finish(upload, cause, clock(), found=found)
    elif (fault := _open(upload, content)) or upload.scanner != Scanner.EXTERNAL:
        _finish(upload, fault, clock())
    else:
        Upload.objects.filter(pk=upload.pk, scanner=Scanner.EXTERNAL).update(due_at=None)


def _content(upload: Upload) -> bytes:
    with using_file_store(), upload.file.open("rb") as stored:
        return bytes(stored.read())


def _open(upload: Upload, content: bytes) -> str:
    """Why the file cannot be used, or nothing."""
    if not upload.preview:
        try:
            preview = files.open_and_preview(content, upload.content_type)
        except files.UnusableError as error:
            return str(error)
        with using_file_store():
            upload.preview.save(f"{upload.file.name}.preview", ContentFile(preview), save=False)
        # The file may have been erased meanwhile, or drawn by another worker.
        if not Upload.objects.filter(pk=upload.pk, preview="").update(preview=upload.preview.name):
            with using_file_store():
                upload.preview.delete(save=False)
    return ""


def take_result(*, upload: Upload, result: str, now: datetime) -> Upload:
    """An external scanner's answer. It may condemn any file, and clear only those that wait for it."""
    if result == "infected":
        return _finish(upload, INFECTED, now)
    if upload.state != Upload.State.PROCESSING:
        return upload
    if upload.scanner != Scanner.EXTERNAL:
        raise ConflictError("file_id", f"{upload.file_id} is not waiting for an external scanner.")
    return _finish(upload, _open(upload, _content(upload)) if result == "clean" else UNSCANNABLE, now)


@transaction.atomic
def _finish(upload: Upload, fault: str, now: datetime, *, found: str = "") -> Upload:
    """The first result stands, except that an infection always does."""
    upload = uploads.locked(upload)
    if upload.state == Upload.State.PROCESSING or (fault == INFECTED and upload.reason != INFECTED):
        upload.state = Upload.State.FAILED if fault else Upload.State.RECEIVED
        upload.reason, upload.due_at, upload.scan_error = fault, None, ""
        upload.save()
        summary = f"{upload} {'failed' if fault else 'was received'}"
        note = fault or f"Checked by: {upload.get_scanner_display()}"
        history.record(
            "file.scanned",
            summary,
            subject=upload,
            by=history.SYSTEM,
            at=now,
            note=f"{note} ClamAV answered {found}." if found else note,
        )
        close_items(uploads.ITEM_KIND, [upload.pk], why=summary, note=fault, by=history.SYSTEM, now=now)
        if upload.draft:
            drafts.refresh(upload.draft, now=now)
    return upload


def can_scan_again(upload: Upload) -> bool:
    """An external scanner calls the console. The console has no way to call it."""
    return not upload.scanner == settings.SCANNER == Scanner.EXTERNAL


@transaction.atomic
def end_scan(*, upload: Upload, reason: str, by: object, now: datetime) -> None:
    """Stop waiting. The file fails, since nobody has called it clean."""
    if uploads.locked(upload).state != Upload.State.PROCESSING:
        raise ConflictError("file", f"The scan of {upload} has already ended.")
    history.record("file.given_up", f"Ended the scan of {upload}", subject=upload, by=by, at=now, note=reason)
    _finish(upload, UNSCANNABLE, now)


@transaction.atomic
def scan_again(*, upload: Upload, by: object, now: datetime) -> None:
    """With the scanner that is set now, which need not be the one that never answered."""
    if not can_scan_again(upload):
        raise ConflictError(
            "file", f"The console cannot call an external scanner. Have it scan {upload.file_id}, or end the scan."
        )
    if not Upload.objects.filter(pk=upload.pk, state=Upload.State.PROCESSING).update(
        scanner=settings.SCANNER, due_at=now
    ):
        raise ConflictError("file", f"The scan of {upload} has already ended.")
    history.record("file.rescan", f"Asked for {upload} to be scanned again", subject=upload, by=by, at=now)
