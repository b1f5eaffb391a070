import hashlib
import io

import pytest
from django.test import Client
from PIL import Image

from harborconsole.intake import files
from harborconsole.intake.models import Upload
from tests.support.api import scan, signed_in
from tests.support.files import JPEG, PDF, encoded, encrypted_pdf

KINDS = {"JPEG": "image/jpeg", "PNG": "image/png", "WEBP": "image/webp", "HEIF": "image/heic", "PDF": "application/pdf"}


def scanned(api, content, name="file.txt"):
    file_id = api.upload(name, content).json()["file_id"]
    scan()
    return Upload.objects.get(file_id=file_id)


@pytest.mark.parametrize("kind", KINDS)
def test_the_type_is_told_by_content(api, kind):
    content = encoded(kind)
    upload = scanned(api, content, "照片 ФОТО.DOC")

    assert (upload.state, upload.content_type, upload.name) == ("received", KINDS[kind], "照片 ФОТО.DOC")
    assert upload.sha256 == hashlib.sha256(content).hexdigest()
    assert upload.file.read() == content


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_that_was_cut_off_fails(api, kind):
    content = encoded(kind)

    assert scanned(api, content[: len(content) * 2 // 3]).reason == files.DAMAGED


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", files.EMPTY),
        (b"<svg onload='x()'/>", files.UNSUPPORTED),
        (encoded("GIF"), files.UNSUPPORTED),
        (encrypted_pdf("secret"), files.PROTECTED),
    ],
    ids=["empty", "svg", "gif", "password"],
)
def test_an_unusable_file_fails_with_a_reason_for_the_customer(api, content, reason):
    upload = scanned(api, content, "photo.jpg")

    assert api.get(f"/files/{upload.file_id}").items() >= {"state": "failed", "reason": reason}.items()
    assert api.draft()["follow_up_required"][0]["why"] == "upload failed"


def test_a_pdf_that_only_forbids_editing_is_received(api):
    assert scanned(api, encrypted_pdf("")).state == "received"


def test_a_file_past_the_size_or_pixel_limit_is_refused(api):
    huge = io.BytesIO()
    Image.new("1", (9000, 9000)).save(huge, "PNG")

    for content, cause in (
        (JPEG.ljust(files.MAX_BYTES + 1), "25 MB"),
        (bytes(files.MAX_BYTES * 2), "25 MB"),
        (huge.getvalue(), "megapixels"),
    ):
        response = api.upload(content=content)
        assert (response.status_code, cause in response.json()["detail"]) == (413, True)
    assert not Upload.objects.exists()
    assert api.upload(content=JPEG.ljust(files.MAX_BYTES)).status_code == 200


def test_an_unknown_requirement_is_refused(api):
    assert api.upload(satisfies="selfie").json()["detail"].startswith("satisfies: Must be one of damage_photos")


def test_only_staff_fetch_a_file_only_once_it_is_clean_and_only_as_a_download(api, operator):
    url, staff = f"/files/{api.upload('quote.html', PDF).json()['file_id']}/", signed_in(operator)
    assert staff.get(url).status_code == staff.get(f"{url}preview/").status_code == 404
    scan()
    response = staff.get(url)

    assert Client().get(url).status_code == api.client.get(url).status_code == 302
    assert response["Content-Disposition"] == 'attachment; filename="quote.html.pdf"'
    assert (response["X-Content-Type-Options"], response["Content-Security-Policy"][:7]) == ("nosniff", "sandbox")
    assert response.getvalue() == PDF
    assert Image.open(io.BytesIO(staff.get(f"{url}preview/").getvalue())).format == "JPEG"
