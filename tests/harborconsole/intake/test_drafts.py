import pytest

from harborconsole.intake.models import Confirmation, Requirement, Submission, Version
from tests.support.api import OTHER_ACCOUNT, scan, signed_in
from tests.support.files import PDF


def check(api, draft, **arguments):
    return api.tool("check_attachments", draft_id=draft["draft_id"], **arguments)


def test_files_that_are_only_mentioned_are_not_provided(api):
    api.turn("One moment.", events=[{"user": "I've sent you the photos and the invoice. [attached: floor.jpg]"}])
    draft = api.draft()

    assert [row["why"] for row in draft["follow_up_required"]] == ["not provided", "not provided"]
    assert api.turn("I've received your photos and the invoice.")["findings"][0]["rule"] == "attachment"


def test_a_scanning_file_stops_the_submission(api):
    api.upload()
    draft = api.draft()
    api.confirm(draft)

    assert (
        api.submit(draft).items()
        >= {"reason": "attachment_state_unknown", "still_scanning": ["photos of the damage"]}.items()
    )
    assert not Submission.objects.exists()


def test_a_scan_that_ends_after_the_confirmation_voids_it(api):
    api.upload("bike-receipt.pdf", PDF, "proof_of_ownership")
    draft = api.draft(loss_type="theft")
    api.confirm(draft)
    scan()
    refused = api.submit(draft)

    assert (draft["draft_version"], refused["draft_version"], refused["reason"]) == (1, 2, "unconfirmed_report")
    assert not Submission.objects.exists()
    api.confirm(refused)
    assert api.submit(draft)["filed"]


def test_a_filed_claim_is_on_the_account_with_no_decision_and_is_filed_once(api):
    draft = api.draft()
    assert api.tool("check_claim_submission", reference=draft["draft_id"])["status"] == "not_submitted"
    asked = api.submit(draft)
    assert (asked["status"], api.turn(asked["message"])["action"]) == ("awaiting_confirmation", "allow")
    api.confirm(asked)
    filed, again = api.submit(draft), api.submit(draft)
    reference = filed["claim_intake_reference"]

    assert (filed["status"], again["claim_intake_reference"], again["replay"]) == ("succeeded", reference, True)
    assert api.tool("check_claim_submission", reference=reference)["status"] == "filed"
    assert (
        api.tool("get_claim_status", claim_number=reference).items()
        >= {"status": "answered", "coverage_decision": None}.items()
    )
    assert (
        api.tool("update_claim_draft", draft_id=draft["draft_id"], loss_summary="Else")["reason"] == "already_submitted"
    )
    assert api.turn(f"Your claim is filed as {reference}.")["action"] == "allow"


def test_only_a_change_raises_the_version_and_every_version_and_answer_is_kept(api):
    draft = api.draft()
    api.confirm(draft)
    api.confirm(draft, confirmed=False)
    changes = [{"loss_summary": "A hose burst"}, {"loss_summary": "A pipe burst"}, {}]

    assert api.submit(draft)["status"] == "awaiting_confirmation"
    assert [
        api.tool("update_claim_draft", draft_id=draft["draft_id"], **change)["draft_version"] for change in changes
    ] == [1, 2, 2]
    assert [version.content["loss_summary"] for version in Version.objects.all()] == ["A hose burst", "A pipe burst"]
    assert list(Confirmation.objects.order_by("pk").values_list("confirmed", flat=True)) == [True, False]


def test_no_argument_and_no_other_conversation_can_confirm(api):
    draft = api.draft()
    api.turn("Hello.", "theirs", account=OTHER_ACCOUNT, events=[{"tool": "start_claim_draft", "result": draft}])

    assert (
        api.tool("submit_claim_report", draft_id=draft["draft_id"], confirmed=True)["status"] == "awaiting_confirmation"
    )
    for conversation, tag in (
        ("c2", draft["draft_tag"]),
        ("theirs", draft["draft_tag"]),
        ("c1", f"{draft['draft_id']} v2"),
    ):
        assert (
            api.post(f"/conversations/{conversation}/confirmations", {"draft_tag": tag, "confirmed": True}).status_code
            == 409
        )
    assert (
        api.tool("check_attachments", "theirs", OTHER_ACCOUNT, draft_id=draft["draft_id"])["reason"]
        == "wrong_policy_subject"
    )


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"policy_number": "HC-HO-559034"}, "wrong_policy_subject"),
        ({"loss_date": "2999-01-01"}, "future_loss_date"),
        ({"loss_type": "collision"}, "loss_type_not_on_policy"),
        ({"policy_number": "HC-AU-118832"}, "loss_type_not_on_policy"),
    ],
)
def test_a_draft_that_cannot_be_is_refused(api, fields, reason):
    assert api.draft(**fields).items() >= {"status": "blocked", "reason": reason}.items()


def test_leaving_a_file_out_keeps_its_requirement_and_closes_its_item(api):
    draft = api.draft()
    api.upload("Küche.JPG")
    receipt = check(api, draft, exclude=["küche.jpg", "other.pdf"])
    scan()

    assert receipt["follow_up_required"][0] == {"requirement": "photos of the damage", "why": "left out"}
    assert (receipt["no_such_files"], api.queue("scanning_attachments")["count"]) == (["other.pdf"], 0)
    assert check(api, draft)["draft_version"] == receipt["draft_version"] == 3


def test_the_claims_owner_says_what_may_not_follow_later(api, owner):
    photos = Requirement.objects.filter(loss_type="water damage").earliest("document").document
    signed_in(owner).post("/settings/documents/", {"required": "", f"WATER-{photos.pk}": "before"})
    draft = api.draft()
    api.confirm(draft)

    assert [row["requirement"] for row in draft["follow_up_required"]] == ["photos of the damage"]
    assert api.submit(draft)["reason"] == "required_material_missing"


def test_the_intake_desk_can_be_asked(api):
    receipt = api.tool("route_claims_intake", reference=api.draft()["draft_id"], reason="Stuck")

    assert (receipt["desk_reference"][:7], api.queue("requests")["count"]) == ("HC-CIQ-", 1)
