import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking", "--disable-component-update"]
        )


@pytest.fixture
def sign_in(browser, demo):
    """A new browser, signed in to the running demo. A script error or a breach of the content policy fails the test."""
    contexts, errors = [], []

    def sign_in(role, **options):
        contexts.append(
            browser.new_context(base_url=demo.url, **{"viewport": {"width": 1360, "height": 860}} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        page.goto("/")
        page.get_by_role("button", name=f"Sign in as {role}").click()
        expect(page.get_by_role("heading", name="Overview")).to_be_visible()
        return page

    yield sign_in
    for context in contexts:
        context.close()
    assert errors == []
