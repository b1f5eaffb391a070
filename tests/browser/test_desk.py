"""What only a browser shows of working at the desk."""

from playwright.sync_api import expect

from tests.browser.test_operator import open_first, press
from tests.support.api import ACCOUNT, PROMISE

LAPTOP, PHONE = {"width": 1280, "height": 680}, {"width": 375, "height": 667}


def blocked_item(demo, conversation, account=ACCOUNT):
    with demo.api() as api:
        api.post(
            f"/conversations/{conversation}/turns", json={"reply": PROMISE, "account": account, "can_retry": False}
        )
        return max(item["id"] for item in api.get("/reviews?queue=blocked_replies").json()["items"])


def test_no_action_loses_what_was_typed_into_another_form(sign_in, demo):
    page, item = sign_in("claims owner"), blocked_item(demo, "typed")
    page.goto(f"/items/{item}/")
    note, team = page.get_by_label("Note for the team"), page.get_by_label("Team", exact=True)
    note.fill("My careful note")
    team.select_option(label="Billing")
    page.get_by_label("Note", exact=True).fill("Looking")
    for button, told in (("Right to block", "Marked"), ("Add note", "Added a note"), ("Assign", "Unassigned")):
        press(page, button)
        expect(page.locator(".notice.good")).to_contain_text(told)
        expect(page.get_by_role("button", name=button, exact=True)).to_be_focused()
        expect(note).to_have_value("My careful note")
        expect(team.locator(":checked")).to_have_text("Billing")
    expect(page.get_by_label("Note", exact=True)).to_have_value("")

    # The sign-in expires, and is renewed in another tab.
    page.context.clear_cookies(name="sessionid")
    press(page, "Wrong to block")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in in a new tab").click()
    opened.value.get_by_role("button", name="Sign in as claims owner").click()
    expect(opened.value.get_by_role("heading", name="Overview")).to_be_visible()
    # Meanwhile a colleague resolves the item.
    with demo.api() as api:
        api.post(f"/reviews/{item}/resolve", json={"outcome": "no_action", "reason": "Done"})
    press(page, "Wrong to block")
    expect(page.locator("#kept")).to_contain_text("My careful note")
    expect(page.get_by_label("Note", exact=True)).to_have_value("My careful note")

    # A scan ends.
    open_first(page, "scanning_attachments")
    page.get_by_label("Note for the team").fill("Chase the scanner")
    with demo.api() as api:
        stuck = demo.ask("Upload.objects.get(state='processing').file_id")
        api.post(f"/files/{stuck}/scan", json={"result": "clean"})
    expect(page.get_by_label("Note", exact=True)).to_have_value("Chase the scanner")

    # Forms that load the whole page, one of them after the sign-in has expired.
    page.goto("/claims/CLM-24-0871/")
    for summary in ("Record an observation", "Record a decision"):
        page.get_by_text(summary).click()
    page.get_by_label("In words").fill("covered, less the excess")
    page.get_by_label("Source").fill("Phoned")
    page.context.clear_cookies(name="sessionid")
    press(page, "Record observation")
    page.get_by_role("button", name="Sign in as claims owner").click()
    expect(page.get_by_label("Source")).to_have_value("Phoned")
    press(page, "Record observation")
    expect(page.locator(".notice.good")).to_contain_text("Recorded")
    expect(page.get_by_label("In words")).to_have_value("covered, less the excess")
    expect(page.get_by_label("Source")).to_have_value("")


def test_starting_reserves_a_double_click_acts_once_and_the_desk_fits_its_screen(sign_in, demo):
    page, other = sign_in("operator", viewport=LAPTOP), sign_in("claims owner", viewport=LAPTOP)
    for one in (page, other):
        one.goto("/queues/blocked_replies/?state=open")
    page.keyboard.press("j")
    page.keyboard.press("r")
    expect(page.locator(".heading")).to_contain_text("Taken by you")
    expect(page.get_by_label("Note for the team")).to_be_focused()
    press(other, "Take next")
    expect(other.locator(".heading")).to_contain_text("Taken by you")
    assert other.url.partition("?")[0] != page.url.partition("?")[0]

    other.goto("/settings/keys/")
    other.get_by_label("Name").fill("Only one")
    other.get_by_label("Metrics").check()
    other.get_by_role("button", name="Issue key").dblclick()
    expect(other.get_by_text("Copy this key now")).to_be_visible()
    other.reload()
    expect(other.get_by_text("had already been sent")).to_be_visible()
    expect(other.get_by_role("link", name="Revoke Only one")).to_have_count(1)

    page.goto("/spot-checks/")
    page.locator("[data-row]").first.click()
    with page.expect_navigation():
        press(page, "Should have been blocked")
    expect(page.get_by_role("button", name="Should have been blocked")).to_be_focused()

    with demo.api() as api:
        api.post("/accounts", json={"account": "LONG-1", "name": "Wolfeschlegelsteinhausen " * 7})
    blocked_item(demo, "long", "LONG-1")
    for url in ("/queues/blocked_replies/", "/conversations/", "/accounts/", "/studio/preview/", "/settings/"):
        other.goto(url)
        assert other.evaluate("document.documentElement.scrollWidth") == LAPTOP["width"], url
        assert other.locator(".rail").evaluate("rail => rail.scrollHeight") == LAPTOP["height"], url

    page.set_viewport_size(PHONE)
    page.goto("/queues/blocked_replies/?state=open")
    page.locator("tr", has_not_text="Taken by").get_by_role("checkbox").first.check()
    expect(page.get_by_role("button", name="Route selected")).to_be_in_viewport()
    page.get_by_role("button", name="Route selected").dblclick()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".notice.good")).to_contain_text("Undid the routing of 1 item")
