"""What only the customer can do: send a file, and answer a read-back."""

from datetime import datetime

from django.db import transaction

from harborconsole.conversations import transcript
from harborconsole.conversations.models import Mention
from harborconsole.core.errors import ConflictError
from harborconsole.intake import drafts, uploads
from harborconsole.intake.models import Confirmation, Draft, Upload, Version


@transaction.atomic
def receive_upload(*, name: str, upload: Upload, now: datetime, to: Draft | None = None) -> Upload:
    conversation = transcript.join_conversation(
        name=name, account=upload.account.number, sandbox=upload.account.sandbox, now=now
    )
    uploads.attach(upload=upload, conversation_id=conversation.pk, to=to, now=now)
    return upload


def confirm(*, name: str, draft_tag: str, confirmed: bool, now: datetime, sandbox: bool = False) -> Confirmation:
    carried = Mention.objects.filter(conversation__name=name, conversation__sandbox=sandbox, reference=draft_tag)
    if mention := carried.select_related("conversation").first():
        number, _, version_number = draft_tag.rpartition(" v")
        # A caller can put any receipt into `events`, so the draft must also be this account's.
        own = Version.objects.filter(draft__number=number, draft__account__number=mention.conversation.account)
        if version_number.isdigit() and (version := own.filter(number=int(version_number)).first()):
            return drafts.answer_read_back(version=version, confirmed=confirmed, now=now)
    raise ConflictError("draft_tag", f"No receipt in this conversation has carried “{draft_tag}”.")
