from typing import Annotated, Any, Literal

from django.http import Http404, HttpRequest
from django.utils import timezone
from ninja import File, Form, Path, Router, UploadedFile
from pydantic import BaseModel

from harborconsole.api.auth import Key
from harborconsole.api.base import get, post
from harborconsole.api.conversations import ConversationId
from harborconsole.api.idempotency import once, once_prepared
from harborconsole.conversations import customer, transcript
from harborconsole.conversations.models import Conversation
from harborconsole.core.errors import RefusedError, TooLargeError
from harborconsole.core.text import require_storable
from harborconsole.intake import drafts, files, scanning, uploads
from harborconsole.intake.models import Draft, Upload
from harborconsole.staff.models import ApiKey, Scope

router = Router()

FileId = Annotated[str, Path(pattern=r"^[\w-]{1,40}$")]
_ROOM_FOR_THE_FORM = 64 * 1024


class _UploadKey(Key):
    def authenticate(self, request: HttpRequest, token: str) -> ApiKey | None:
        """Authentication is the last step before the body is read, so a file that is too large stops here."""
        key, length = super().authenticate(request, token), request.headers.get("Content-Length", "")
        if key and length.isdecimal() and int(length) > files.MAX_BYTES + _ROOM_FOR_THE_FORM:
            raise TooLargeError("file", uploads.TOO_LARGE)
        return key


class FileOut(BaseModel):
    file_id: str
    state: Literal["processing", "received", "failed"]
    reason: str | None
    sha256: str
    # The draft or report that it has joined. Null while it waits for the conversation's next draft.
    draft_id: str | None = None


class ScanIn(BaseModel):
    result: Literal["clean", "infected", "failed"]


def _answer(upload: Upload) -> dict[str, Any]:
    return {
        "file_id": upload.file_id,
        "state": upload.state,
        "reason": upload.reason or None,
        "sha256": upload.sha256,
        "draft_id": upload.draft and upload.draft.number,
    }


def _upload(file_id: str) -> Upload:
    if upload := Upload.objects.filter(file_id=file_id, account__sandbox=False).first():
        return upload
    raise Http404(f"file_id: There is no file {file_id}.")


@post(router, "/conversations/{path:id}/uploads", FileOut, auth=_UploadKey(Scope.CONVERSATIONS))
def upload_file(
    request: HttpRequest,
    id: ConversationId,
    account: Form[str],
    satisfies: Form[str],
    file: File[UploadedFile],
    draft_id: Form[str] = "",
) -> Any:
    """A customer's file. It joins the draft that `draft_id` names, filed or not.

    With none named: the conversation's open draft, its last report if that lacks the document, or else its next draft.
    """
    require_storable({"account": account, "satisfies": satisfies, "draft_id": draft_id})
    written: list[Upload] = []

    def store() -> tuple[Upload, Draft | None]:
        owner = transcript.account_named(account.strip().upper())
        for conversation in Conversation.objects.filter(name=id, sandbox=False):
            transcript.require_account(conversation, owner.number)
        named = drafts.draft_named(owner, draft_id.strip().upper()) if draft_id else None
        if draft_id and named is None:
            raise RefusedError("draft_id", f"{draft_id[:80]} is not a draft on this account.")
        written.append(uploads.store_file(file=file, satisfies=satisfies, account=owner, now=timezone.now()))
        return written[-1], named

    def attach(stored: tuple[Upload, Draft | None]) -> dict[str, Any]:
        upload, named = stored
        return _answer(customer.receive_upload(name=id, upload=upload, to=named, now=upload.uploaded_at))

    try:
        return once_prepared(request, prepare=store, act=attach)
    finally:
        for upload in written:
            uploads.discard_unless_recorded(upload)


@get(router, "/files/{file_id}", FileOut, auth=Key(Scope.CONVERSATIONS))
def file_state(request: HttpRequest, file_id: FileId) -> Any:
    """A file's state and, if it failed, the reason to give the customer."""
    return _answer(_upload(file_id))


@post(router, "/files/{file_id}/scan", FileOut, auth=Key(Scope.SCANS))
def take_scan_result(request: HttpRequest, file_id: FileId, body: ScanIn) -> Any:
    """An external scanner's result. A late or repeated one never makes a failed file clean."""
    return once(
        request, lambda: _answer(scanning.take_result(upload=_upload(file_id), result=body.result, now=timezone.now()))
    )
