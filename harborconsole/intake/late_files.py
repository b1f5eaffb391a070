"""Files that come after a report was submitted. The submitted version never changes."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, F, OuterRef, Q

from guards import material
from harborconsole.intake.models import Document, Submission, Upload

_MOST_STRANDED = 500


def is_late(upload: Upload, submission: Submission) -> bool:
    return upload.file_id not in {file["file_id"] for file in submission.version.content["files"]}


def material_now(submission: Submission) -> dict[str, Any]:
    """What was required when it was submitted, against the files that it has today."""
    content, uploads = submission.version.content, list(submission.draft.uploads.select_related("document"))
    if not any(is_late(upload, submission) and not upload.left_out for upload in uploads):
        return {}
    keys = dict(Document.objects.values_list("label", "key"))
    labels = [row["requirement"] for row in (*content["material_received"], *content["follow_up_required"])]
    # A document that has been renamed since is found by the file that was given for it.
    given = {file["file"]: file["satisfies"] for file in content["files"]}
    keys |= {
        row["requirement"]: given[row["files"][0]]
        for row in content["material_received"]
        if row["requirement"] not in keys
    }
    required = [material.Requirement(keys.get(label, label), label) for label in labels]
    return material.material(required, [upload.as_material for upload in uploads])


def lacks(submission: Submission, document: Document) -> bool:
    """A file that is still scanning has not been received, so another for the same requirement may follow it."""
    present = submission.version.content | material_now(submission)
    return document.label in (
        *(row["requirement"] for row in present["follow_up_required"]),
        *present["still_scanning"],
    )


@dataclass(frozen=True, slots=True)
class Stranded:
    upload: Upload
    # The last report that its conversation had submitted when it came.
    after: Submission


def stranded_files() -> list[Stranded]:
    """Files that came after a report, and lie with no draft, or with a later one though that report lacks them."""
    earlier = Submission.objects.filter(
        draft__conversation_id=OuterRef("conversation_id"), at__lte=OuterRef("uploaded_at")
    )
    waited = Upload.objects.filter(Q(draft=None) | Q(draft__started_at__gt=F("uploaded_at")), Exists(earlier))
    uploads = list(
        waited.filter(account__sandbox=False, left_out=False)
        .exclude(state=Upload.State.FAILED)
        .select_related("account", "document", "draft")
        .order_by("-pk")[:_MOST_STRANDED]
    )
    submissions = Submission.objects.filter(draft__conversation_id__in={upload.conversation_id for upload in uploads})
    reports = list(submissions.select_related("draft", "version").order_by("-at"))
    found = (
        Stranded(
            upload,
            next(
                one
                for one in reports
                if one.draft.conversation_id == upload.conversation_id and one.at <= upload.uploaded_at
            ),
        )
        for upload in uploads
    )
    return [one for one in found if one.upload.draft is None or lacks(one.after, one.upload.document)]
