import pytest
from playwright.sync_api import expect

from tests.support.api import OTHER_ACCOUNT
from tests.support.files import PDF


def count(demo, queue="blocked_replies"):
    with demo.api() as api:
        return api.get(f"/reviews?queue={queue}").json()["count"]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_first(page, queue, words=""):
    page.goto(f"/queues/{queue}/?state=open")
    page.locator("tr", has_text=words).locator("[data-row]").first.click()
    page.wait_for_load_state()


def test_an_operator_opens_a_blocked_reply_and_routes_it_in_place(sign_in):
    page = sign_in("operator")
    page.get_by_role("link", name="Blocked replies").first.click()
    page.locator("tr", has_text="flooded cellar").locator("[data-row]").click()
    expect(page.locator("mark").first).to_contain_text("flooded cellar is covered")
    page.evaluate("window.sameDocument = true")
    page.get_by_label("Team", exact=True).select_option(label="Claims service")
    page.get_by_label("Note for the team").fill("A second loss")
    press(page, "Route for review")

    expect(page.locator(".history")).to_contain_text("A second loss")
    expect(page.locator(".heading")).to_contain_text("With Claims service")
    assert page.evaluate("window.sameDocument")
    press(page, "Wrong to block")
    expect(page.locator(".verdict")).to_contain_text("Wrongly blocked")
    assert page.evaluate("window.sameDocument")


def test_ten_items_are_cleared_by_keyboard_alone(sign_in, demo):
    page, before = sign_in("operator"), count(demo)
    page.goto("/queues/blocked_replies/")
    with page.expect_navigation():
        page.keyboard.press("n")
    for _ in range(10):
        page.keyboard.press("e")
        page.keyboard.type("jk ruen / ? are only letters here")
        with page.expect_navigation():
            page.keyboard.press("Enter")
    assert count(demo) == before - 10

    with page.expect_navigation():
        page.keyboard.press("u")
    expect(page.locator(".history").last).to_contain_text("jk ruen / ? are only letters here")
    assert count(demo) == before - 9


def test_the_other_keys_work_and_all_can_be_turned_off(sign_in):
    page = sign_in("operator")
    page.goto("/queues/blocked_replies/?state=open")
    for key in "jjjk":
        page.keyboard.press(key)
    expect(page.locator("[data-row]").nth(1)).to_be_focused()
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.keyboard.press("?")
    expect(page.get_by_role("heading", name="Keyboard")).to_be_visible()
    for key in ("Escape", "r"):
        page.keyboard.press(key)
    expect(page.get_by_label("Note for the team")).to_be_focused()
    for key in ("Escape", "/"):
        page.keyboard.press(key)
    expect(page.get_by_role("searchbox")).to_be_focused()

    page.goto("/preferences/")
    page.get_by_label("Use keyboard shortcuts").uncheck()
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).not_to_be_focused()


def test_two_browsers_see_the_reservation_and_the_second_decision_is_refused(sign_in):
    first, second = sign_in("operator"), sign_in("claims owner")
    first.goto("/queues/blocked_replies/")
    press(first, "Take next")
    expect(first.locator(".heading")).to_contain_text("Taken by you")
    second.goto(first.url)
    expect(second.locator(".heading")).to_contain_text("Taken by Demo operator")

    first.get_by_label("Reason").fill("Dealt with")
    with first.expect_navigation():
        press(first, "Resolve")
    second.get_by_label("Note for the team").fill("My careful note")
    press(second, "Route for review")
    expect(second.get_by_role("alert")).to_contain_text("Demo operator: Resolved")
    expect(second.get_by_label("Note", exact=True)).to_have_value("My careful note")


def test_an_expired_sign_in_during_a_swap_is_shown_as_such(sign_in):
    page = sign_in("operator")
    open_first(page, "blocked_replies")
    page.get_by_label("Note for the team").fill("Still here")
    page.context.clear_cookies(name="sessionid")
    press(page, "Route for review")

    expect(page.get_by_text("Your sign-in has expired")).to_be_visible()
    expect(page.get_by_label("Note for the team")).to_have_value("Still here")


def test_an_uploaded_file_goes_from_scanning_to_received_without_a_reload(sign_in):
    page = sign_in("operator")
    page.goto("/drafts/")
    page.get_by_role("link", name="washing machine").click()
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "Devis été.PDF", "mimeType": "text/plain", "buffer": PDF}
    )
    with page.expect_navigation():
        press(page, "Upload for the customer")
    page.evaluate("window.sameDocument = true")

    expect(page.locator(".files")).to_contain_text("Received")
    expect(page.get_by_alt_text("Preview of Devis été.PDF")).to_be_visible()
    assert page.evaluate("window.sameDocument")


@pytest.mark.parametrize("javascript", [True, False])
def test_the_demos_conflict_is_resolved_and_the_report_is_then_ready(sign_in, demo, javascript):
    def status():
        with demo.api() as api:
            call = {"account": OTHER_ACCOUNT, "arguments": {"policy_number": "HC-HO-559034"}}
            return api.post("/conversations/b/tools/get_billing_report", json=call).json()["status"]

    assert status() == "investigate"
    page = sign_in("claims owner", java_script_enabled=javascript)
    open_first(page, "conflicted_revisions")
    page.get_by_label("“active” stands").check()
    page.get_by_label("Reason").fill("A lapse was sent in error")
    page.get_by_label("The source owner's reference").fill("INC-2291")
    press(page, "Resolve")

    expect(page.get_by_role("status")).to_contain_text("Resolved the conflict")
    assert status() == "ready"


def test_every_action_on_an_item_works_with_javascript_off(sign_in):
    page = sign_in("claims owner", java_script_enabled=False)

    def act(button, told, **fields):
        for label, text in fields.items():
            page.get_by_label(label.replace("_", " "), exact=True).first.fill(text)
        press(page, button)
        expect(page.locator(".notice.good")).to_contain_text(told)

    page.goto("/queues/blocked_replies/")
    page.get_by_label("Rule").select_option("billing")
    press(page, "Filter")
    page.get_by_role("checkbox").first.check()
    act("Route selected", "Routed 1 item")
    page.locator("tr", has_text="With ").locator("[data-row]").first.click()
    act("Add note", "Added a note", Note="Looking")
    act("Assign", "Unassigned")
    act("Send back", "Sent back", **{"Why send it back?": "Not ours"})
    act("Right to block", "rightly blocked")
    act("Resolve", "Resolved", Reason="Done")
    act("Reopen", "Reopened")
    act("Undo", "Undid")
    press(page, "Take next")
    act("Route for review", "Routed to")
    open_first(page, "stale_observations")
    act("Record observation", "Recorded", Source="Phoned")
    open_first(page, "requests", "Coverage question")
    page.get_by_role("radio", name="Covered", exact=True).check()
    act("Record decision", "Recorded the decision", In_words="covered")
    open_first(page, "scanning_attachments")
    act("Leave out", "Left the file out", **{"Why leave it out?": "Never scanned"})
