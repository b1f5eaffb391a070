"""Documents that come after filing reach their claim."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from harborconsole.intake.models import Draft, Submission, Upload
from harborconsole.reviews.models import Item
from tests.support.api import ACCOUNT, scan, signed_in
from tests.support.files import JPEG

ESTIMATE = "repair_estimate"


@pytest.fixture
def filed(api):
    api.upload(), scan()
    api.confirm(draft := api.draft())
    return api.submit(draft)


def send(api, conversation="c1", **fields):
    form = {"account": ACCOUNT, "satisfies": ESTIMATE, "file": SimpleUploadedFile("invoice.jpg", JPEG), **fields}
    return api.client.post(f"/api/v1/conversations/{conversation}/uploads", form)


def test_a_late_file_joins_the_report_that_lacks_it_and_not_the_next_draft(api, filed, operator):
    submitted = Submission.objects.get().version.content
    sent = send(api).json()
    scan()
    checked = api.tool("check_attachments", draft_id=filed["draft_id"])

    assert (sent["draft_id"], checked["follow_up_required"]) == (filed["draft_id"], [])
    assert api.turn("We have received invoice.jpg.")["action"] == "allow"
    assert (Submission.objects.get().version.content, api.draft(loss_summary="Hail")["files"]) == (submitted, [])
    assert f"/files/{sent['file_id']}/" in signed_in(operator).get(f"/claims/{filed['claim_intake_reference']}/").text


def test_a_file_that_the_report_does_not_lack_waits_for_the_next_draft(api, filed):
    assert api.upload("roof.jpg").json()["draft_id"] is None
    assert [one["file"] for one in api.draft(loss_summary="Hail")["files"]] == ["roof.jpg"]


def test_a_file_joins_the_report_that_it_names_from_any_conversation(api, filed):
    for name in (filed["draft_id"], filed["claim_intake_reference"].lower()):
        assert send(api, "next-week", draft_id=name).json()["draft_id"] == filed["draft_id"]
    refused = send(api, "other", draft_id=filed["draft_id"], account="HC-CUST-3317")

    assert (refused.status_code, refused.json()["detail"].startswith("draft_id"), Upload.objects.count()) == (
        422,
        True,
        3,
    )


def test_staff_add_a_file_and_an_outside_claims_system_gets_a_persons_help(api, filed, operator, settings):
    settings.CLAIMS_URL, client = "http://127.0.0.1:9", signed_in(operator)
    client.post(f"/drafts/{filed['draft_id']}/", {"satisfies": ESTIMATE, "file": SimpleUploadedFile("late.jpg", JPEG)})

    assert Upload.objects.get(name="late.jpg").draft.number == filed["draft_id"]
    assert "does not have it" in client.get(f"/items/{Item.objects.get(kind='late_file').pk}/").text


@pytest.mark.parametrize("joined_the_next_draft", [False, True])
def test_a_stranded_file_is_found_and_moved(api, filed, operator, joined_the_next_draft):
    file_id, client = send(api).json()["file_id"], signed_in(operator)
    Upload.objects.filter(file_id=file_id).update(draft=None)
    if joined_the_next_draft:
        api.draft(loss_summary="Hail")
    assert "invoice.jpg" in client.get("/drafts/stranded/").text

    client.post(f"/drafts/{filed['draft_id']}/files/{file_id}/")
    assert "No file is stranded" in client.get("/drafts/stranded/").text
    assert not any(draft.versions.last().content["files"] for draft in Draft.objects.filter(submission=None))
