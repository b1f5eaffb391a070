"""A claim's whole file as one zip, which a regulator can read without the console."""

import hashlib
import zipfile
from collections.abc import Iterator
from tempfile import TemporaryFile

from django.http import FileResponse, Http404
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import slugify

from harborconsole.console import lists
from harborconsole.console.access_record.recording import shows
from harborconsole.console.pages import Request, page
from harborconsole.console.timeline import HEADINGS, ClaimFile
from harborconsole.core.errors import using_file_store
from harborconsole.intake.files import EXTENSIONS
from harborconsole.intake.models import Upload
from harborconsole.staff.permissions import Can


@page(Can.AUDIT)
def download_claim(request: Request, number: str) -> FileResponse:
    if (file := ClaimFile.of(number)) is None:
        raise Http404
    shows(request, file.subject)
    # It is whole before its first byte is sent, so a document that cannot be read gives an error and no short zip.
    packed, sums = TemporaryFile(), []  # noqa: SIM115 - the response closes it
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in _contents(file, request):
            archive.writestr(name, content)
            sums.append(f"{hashlib.sha256(content).hexdigest()}  {name}\n")
        archive.writestr("SHA256SUMS", "".join(sums))
    packed.seek(0)
    return FileResponse(packed, as_attachment=True, filename=f"claim-{slugify(number)}.zip")


def _contents(file: ClaimFile, request: Request) -> Iterator[tuple[str, bytes]]:
    documents, timeline = [(upload, _path_of(upload)) for upload in file.uploads], file.timeline()
    context = {
        "file": file,
        "claim": file.claim,
        "standing": file.claim.standing_decisions() if file.claim else [],
        "documents": documents,
        "timeline": timeline,
        "made_by": request.user,
        "made_at": timezone.now(),
    }
    yield "claim.html", render_to_string("claims/download.html", context).encode()
    yield "timeline.csv", "".join(lists.csv_lines(HEADINGS, (one.cells for one in timeline))).encode()
    for upload, path in documents:
        if path:
            with using_file_store(), upload.file.open("rb") as stored:
                content = stored.read()
            yield path, content


def _path_of(upload: Upload) -> str:
    """Only a clean file is given out. Its sender's name for it is in `claim.html`, where it can do no harm."""
    if not upload.can_be_opened:
        return ""
    return f"documents/{upload.document.key}-{upload.file_id}{EXTENSIONS[upload.content_type]}"
