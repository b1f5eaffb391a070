"""Take the pictures in docs/ from a fresh demo: `make screenshots`."""

import io
import shutil
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.site import ROOT, Site

FOLDER = ROOT / "docs" / "screenshots"


def take(page):
    def save(name):
        page.wait_for_load_state()
        # A palette keeps the repository small.
        Image.open(io.BytesIO(page.screenshot())).convert("RGB").quantize(256).save(
            FOLDER / f"{name}.png", optimize=True
        )

    def follow(url, words):
        page.goto(url)
        with page.expect_navigation():
            page.locator("tr", has_text=words).locator("[data-row]").last.click()

    page.goto("/")
    page.get_by_role("button", name="Sign in as claims owner").click()
    save("overview")
    page.goto("/queues/blocked_replies/")
    save("queue")
    follow("/queues/blocked_replies/", "flooded cellar")
    save("blocked-reply")
    follow("/queues/requests/", "Callback")
    page.get_by_label("Your answer").fill("I called you today. Your claim has been approved.")
    page.get_by_text("The guard objects.").wait_for()
    save("answer")
    follow("/queues/conflicted_revisions/", "revision 5")
    save("conflict")
    follow("/drafts/", "bike")
    save("draft")
    page.goto("/studio/preview/?record=CLM-24-0952&question=Any+news%3F&reply=Your+claim+is+under+review.")
    save("preview")
    page.goto("/studio/contracts/decision/")
    save("contract")
    page.goto("/studio/tools/mapping/?name=lookup_invoice")
    save("tool")
    page.goto("/studio/wording/")
    page.get_by_label("Phrases that are never allowed").fill("you're welcome")
    page.get_by_label("What changed").fill("A plainer goodbye")
    page.get_by_role("button", name="Propose").click()
    page.get_by_text("The release check passed").wait_for()
    save("release")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, Site(folder) as site, sync_playwright() as playwright:
        site.start_demo()
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        take(browser.new_page(base_url=site.url, viewport={"width": 1400, "height": 900}))
