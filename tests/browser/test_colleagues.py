"""Two people, or two tabs, at one desk."""

from playwright.sync_api import expect

from tests.browser.test_operator import open_first, press


def told(page):
    return page.locator(".notice.good")


def test_undo_reserves_an_item_and_an_old_form_overwrites_nothing(sign_in):
    first, second = sign_in("operator"), sign_in("claims owner")
    first.goto("/queues/blocked_replies/")
    press(first, "Take next")
    expect(first.locator(".heading")).to_contain_text("Taken by you")
    slip = first.url
    with first.expect_navigation():
        press(first, "Route for review")
    with first.expect_navigation():
        press(first, "Undo")
    second.goto("/queues/blocked_replies/")
    press(second, "Take next")
    expect(second.locator(".heading")).to_contain_text("Taken by you")
    assert first.url == slip != second.url

    open_first(first, "stale_observations")
    second.goto(first.url)
    for page, source in ((first, "Phoned"), (second, "My long search")):
        page.get_by_label("Source").fill(source)
    press(first, "Record observation")
    expect(told(first)).to_contain_text("Recorded the observation")
    press(second, "Record observation")
    expect(second.get_by_role("alert")).to_contain_text("changed while you had it open")
    expect(second.get_by_role("alert")).to_contain_text("My long search")

    tabs = second, second.context.new_page()
    for tab in tabs:
        tab.goto("/settings/")
    for tab, window in zip(tabs, ("Claim status", "Policy status"), strict=True):
        tab.get_by_label(window).fill("72")
        press(tab, "Save")
        expect(tab.locator(".notice").last).to_contain_text("Saved" if tab is second else "changed while you had it")
    for window in ("Claim status", "Policy status"):
        expect(tabs[1].get_by_label(window)).to_have_value("72")


def test_each_tab_undoes_its_own_batch_and_a_designer_keeps_their_place_in_their_inbox(sign_in):
    page = sign_in("operator")
    other_tab = page.context.new_page()
    for tab, team, count in ((page, "Billing", 1), (other_tab, "Conversation design", 2)):
        tab.goto("/queues/blocked_replies/?state=open")
        for row in range(count):
            tab.get_by_role("checkbox").nth(row).check()
        tab.locator("#bulk-team").select_option(label=team)
        press(tab, "Route selected")
        expect(told(tab)).to_contain_text(f"Routed {count} item")
    press(page, "Undo")
    expect(told(page)).to_contain_text("Undid the routing of 1 item")

    designer = sign_in("designer")
    heading = designer.locator(".heading")
    designer.goto("/teams/conversation-design/")
    designer.context.clear_cookies(name="sessionid")
    press(designer, "Take next")
    designer.get_by_role("button", name="Sign in as designer").click()
    expect(designer.get_by_role("heading", level=1)).to_have_text("Conversation design")
    for _ in range(2):
        with designer.expect_navigation():
            press(designer, "Take next")
        expect(heading.get_by_role("link", name="Conversation design")).to_be_visible()
    held = designer.url
    designer.get_by_label("Assignee").select_option(label="Demo designer")
    press(designer, "Assign")
    expect(told(designer)).to_contain_text("Assigned to Demo designer")
    assert designer.url == held
    designer.get_by_label("Reason").fill("A new prompt")
    press(designer, "Resolve")
    expect(told(designer)).to_contain_text("Resolved")

    other_tab.goto("/batches/2/")
    press(other_tab, "Undo this batch")
    expect(told(other_tab)).to_contain_text("Undid the routing")
