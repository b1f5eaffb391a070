import hashlib
import io
import zipfile

import pytest

from harborconsole.audit.models import Event
from harborconsole.intake.models import Draft, Upload
from tests.support.api import signed_in


@pytest.fixture
def report(seeded):
    return Draft.objects.filter(waits_on="done", uploads__state="received").first()


def download(person, number):
    response = signed_in(person).get(f"/downloads/claims/{number}/")
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_it_holds_the_report_the_timeline_and_each_document_as_it_came(seeded, report):
    number = report.submission.reference
    files = download(seeded["auditor"], number)
    sums = {name: digest for digest, name in map(str.split, files.pop("SHA256SUMS").decode().splitlines())}

    assert Event.objects.latest("pk").data == {"person": seeded["auditor"].pk, "route": "download-claim"}
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert sorted(digest for name, digest in sums.items() if name.startswith("documents/")) == sorted(
        report.uploads.filter(state="received").values_list("sha256", flat=True)
    )
    assert files["timeline.csv"] == signed_in(seeded["auditor"]).get(f"/claims/{number}/?format=csv").getvalue()
    assert all(words in files["claim.html"].decode() for words in (report.number, report.account.name, "Said"))


def test_it_holds_the_decision(seeded):
    assert "HC-DEC-50412" in download(seeded["owner"], "CLM-24-0913")["claim.html"].decode()


def test_a_file_that_failed_its_scan_is_named_as_text_and_left_out(seeded, report):
    report.uploads.update(state=Upload.State.FAILED, name="../<script>.jpg")
    files = download(seeded["auditor"], report.submission.reference)

    assert files.keys() == {"claim.html", "timeline.csv", "SHA256SUMS"}
    assert "../&lt;script&gt;.jpg: left out of this download" in files["claim.html"].decode()


def test_a_document_that_cannot_be_read_gives_an_error_and_no_short_file(seeded, report):
    report.uploads.update(file="nowhere")

    assert signed_in(seeded["auditor"]).get(f"/downloads/claims/{report.submission.reference}/").status_code == 503
