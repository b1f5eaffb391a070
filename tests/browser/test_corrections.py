"""What was decided, ruled or marked can be told apart, and put right."""

from playwright.sync_api import expect

from tests.browser.test_hearing_back import call, say
from tests.browser.test_operator import open_first, press
from tests.support.api import OTHER_ACCOUNT, observation

COVERED = "CLM-24-0913 is covered, subject to the 500 USD collision deductible."


def test_decisions_stand_side_by_side_and_a_ruling_decides_until_it_is_changed(sign_in, demo):
    page = sign_in("claims owner")
    standing = page.get_by_role("heading", name="Decision HC-DEC-")

    def decide(result, words):
        page.get_by_text("Record a new decision").click()
        page.get_by_role("radio", name=result, exact=True).check()
        page.get_by_label("In words").fill(words)
        page.get_by_label("Applies to").fill("the rental car only")
        page.get_by_role("button", name="Record decision").dblclick()

    page.goto("/claims/CLM-24-0913/")
    decide("Not covered", "not covered")
    expect(standing).to_have_count(2)
    decide("Covered", "covered")
    expect(page.get_by_text("already applies to the rental car only")).to_be_visible()
    page.get_by_label("Does it replace a decision?").select_option(index=2)
    page.get_by_label("Replace it.").check()
    press(page, "Record decision")
    expect(page.locator("section", has_text="Decisions that no longer stand")).to_contain_text("not covered")
    expect(standing).to_have_count(2)
    expect(standing.first).to_contain_text("HC-DEC-50412")

    def rule(state, button):
        page.get_by_label(f"“{state}” stands").check()
        page.get_by_label("Reason").fill("Billing says so")
        page.get_by_label("The source owner's reference").fill("INC-1")
        press(page, button)
        expect(page.get_by_role("heading", name=f"is “{state}” Stands")).to_be_visible()
        return call(demo, "state", "get_policy_status", OTHER_ACCOUNT, policy_number="HC-HO-559034").get("state")

    open_first(page, "conflicted_revisions", "revision 5")
    rule("active", "Resolve")
    with demo.api() as api:
        for state in ("active", "cancelled"):
            api.post("/billing/observations", json=observation("policy", 9, state))
    open_first(page, "conflicted_revisions", "revision 9")
    assert rule("cancelled", "Resolve") == "cancelled"
    page.get_by_text("Change the resolution").click()
    page.get_by_label("Replace it.").check()
    assert rule("active", "Replace the resolution") == "active"


def test_each_attempt_is_marked_by_itself_and_a_stuck_scan_is_ended(sign_in, demo):
    assert say(demo, "attempts", COVERED) == "retry"
    with demo.api() as api:
        item = max(one["id"] for one in api.get("/reviews?queue=blocked_replies").json()["items"])
    call(demo, "attempts", "get_claim_status", claim_number="CLM-24-0913")
    assert say(demo, "attempts", COVERED) == "allow"
    page = sign_in("operator")
    page.goto(f"/items/{item}/")
    records = page.locator("section", has_text="What the records say").inner_text()
    before, _, after = records.lower().partition("at attempt 2")
    assert ("no receipt came" in before, "no receipt came" in after, "hc-dec-50412" in after) == (True, False, True)
    press(page, "Right to allow")
    expect(page.locator(".verdict h3")).to_have_text(["Was the guard right?", "Was the guard right? Rightly allowed"])

    open_first(page, "scanning_attachments")
    page.get_by_label("Why stop waiting?").fill("The scanner never answers")
    press(page, "End the scan")
    expect(page.locator(".heading")).to_contain_text("Resolved")
