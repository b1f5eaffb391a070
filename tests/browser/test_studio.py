import pytest
from playwright.sync_api import expect

from tests.browser.test_operator import open_first, press
from tests.support.files import PDF

NOTICE = "Windscreen chips are covered on every auto policy."


@pytest.mark.parametrize("javascript", [True, False])
def test_from_a_wrong_block_to_a_release_and_back(sign_in, demo, javascript):
    def turn():
        with demo.api() as api:
            answer = api.post("/conversations/loop/turns", json={"reply": NOTICE, "can_retry": False}).json()
        return answer["action"], answer["contract_version"]

    assert turn() == ("replace", 1)
    page = sign_in("designer", java_script_enabled=javascript)
    open_first(page, "blocked_replies", "Windscreen chips")
    press(page, "Wrong to block")
    page.get_by_role("link", name="Save as a case").click()
    page.get_by_label("Name").fill("The windscreen notice")
    page.get_by_label("Name").press("Enter")
    expect(page.locator("tr", has_text="The windscreen notice")).to_contain_text("Fails")

    page.get_by_role("link", name="House wording").click()
    page.get_by_label("Approved sentences").fill(NOTICE)
    page.get_by_label("What changed").fill("Approve the notice")
    press(page, "Propose")
    expect(page.get_by_role("heading", name="Version 2")).to_be_visible()
    while not javascript and page.get_by_role("link", name="Refresh").count():
        page.get_by_role("link", name="Refresh").click()
        page.wait_for_load_state()
    expect(page.locator("#check")).to_contain_text("The release check passed")
    expect(page.locator("#check .history")).to_contain_text("Newly allowed")
    expect(page.get_by_role("button", name="Approve and release")).to_have_count(0)

    owner = sign_in("claims owner", java_script_enabled=javascript)
    owner.goto(page.url)
    press(owner, "Approve and release")
    expect(owner.get_by_text("Version 2 is live")).to_be_visible()
    assert turn() == ("allow", 2)

    owner.goto("/studio/versions/1/")
    press(owner, "Roll back to this version")
    expect(owner.get_by_role("status")).to_contain_text("Rolled back")
    assert turn() == ("replace", 3)


def test_a_preview_and_a_contract_are_judged_while_typing(sign_in):
    page = sign_in("designer")
    page.goto("/studio/preview/?record=CLM-24-0913")
    page.get_by_label("The assistant replies").press_sequentially("It is covered.")
    expect(page.locator("#result")).to_contain_text("must be reported with its claim number")
    page.get_by_label("The assistant replies").fill("CLM-24-0913 is covered.")
    expect(page.locator("#result h2").first).to_contain_text("Allowed")
    page.reload()
    expect(page.get_by_label("The assistant replies")).to_have_value("CLM-24-0913 is covered.")

    page.goto("/studio/contracts/not_found/")
    page.get_by_label("Template").fill("No such thing.")
    expect(page.locator("#examples")).to_contain_text("It must say {number}")


@pytest.mark.parametrize("javascript", [True, False])
def test_a_claim_is_filed_through_the_chat_pane_after_a_scan_voids_the_first_confirmation(sign_in, javascript):
    page = sign_in("designer", java_script_enabled=javascript)
    log = page.get_by_role("log")

    def call(tool, told, **fields):
        press(page, tool)
        expect(page.get_by_role("button", name=f"Call {tool}")).to_be_visible()
        for label, text in fields.items():
            field = page.get_by_label(label.replace("_", " "))
            field.select_option(text) if label == "Loss_type" else field.fill(text)
        press(page, f"Call {tool}")
        expect(log).to_contain_text(told)

    def confirm(version):
        expect(page.get_by_role("heading", name=f"Read-back of version {version}")).to_be_visible()
        press(page, "Yes, that's accurate")
        expect(log.get_by_text("Yes, that's accurate.")).to_have_count(version)

    page.goto("/studio/chat/")
    page.get_by_role("button", name="Imogen Castellane").click()
    page.get_by_label("What is it?").select_option("proof_of_ownership")
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "receipt.pdf", "mimeType": "application/pdf", "buffer": PDF}
    )
    page.get_by_label("Keep it scanning").check()
    press(page, "Upload")
    expect(log).to_contain_text("receipt.pdf")
    call(
        "start claim draft",
        "drafted",
        Policy_number="HC-HO-440120",
        Loss_type="theft",
        Loss_date="2026-01-05",
        Loss_summary="My bike",
    )
    confirm(1)
    press(page, "End the scan: clean")
    expect(page.locator("#files")).to_contain_text("Received")
    call("submit claim report", "blocked, unconfirmed report")
    page.get_by_label("Your reply").fill("Your claim has been filed.")
    press(page, "Reply")
    expect(log).to_contain_text("Not sent to the customer")
    confirm(2)
    call("submit claim report", "succeeded")


def test_reordering_the_observations_shows_which_reducer_notices(sign_in):
    page = sign_in("operator")
    page.goto("/studio/why/")
    expect(page.get_by_role("status")).to_contain_text("only the latest misses")
    for place in ("6.", "7."):
        page.locator("#down-4").click()
        expect(page.locator("li", has_text="revision 6")).to_contain_text(place)

    expect(page.get_by_role("status")).to_contain_text("only the latest notices")


def test_bad_input_replaces_the_verdict_and_picking_keeps_what_was_typed(sign_in):
    page = sign_in("designer")
    page.goto("/studio/preview/?record=CLM-24-0952")
    page.get_by_label("The assistant replies").fill("Your policy is active.")
    page.get_by_label("Situation").fill("HC-HO-440120")
    page.get_by_label("Situation").press("Enter")
    expect(page.locator("#result h2").first).to_contain_text("Allowed")
    page.get_by_label("Move the clock").fill("1.5")
    page.get_by_label("The assistant replies").fill("Your shed is covered.")
    expect(page.locator("#result")).to_contain_text("Enter a whole number")
    expect(page.locator("#result")).not_to_contain_text("Allowed")

    page.goto("/studio/chat/")
    page.get_by_role("button", name="Imogen Castellane").click()
    page.get_by_label("Your message").fill("Am I insured?")
    page.get_by_label("Your reply").fill("Your policy is active.")
    press(page, "get policy status")
    page.get_by_label("Policy number").fill("HC-HO-440120")
    press(page, "Call get policy status")
    expect(page.get_by_role("log")).to_contain_text("answered")
    press(page, "Send")
    expect(page.get_by_role("log")).to_contain_text("Am I insured?")
    press(page, "Reply")
    expect(page.get_by_role("log")).to_contain_text("Your policy is active.")
    expect(page.get_by_label("Your message")).to_have_value("")
    expect(page.get_by_label("Your reply")).to_have_value("")
