import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import faults_of
from tests.support.people import PASSWORD, code_from
from tests.support.provider import oidc_provider


@pytest.fixture
def provider(site):
    with oidc_provider(console=site.url) as provider:
        site.env |= provider.environment | {"HARBOR_PASSWORD": PASSWORD}
        site.manage("migrate")
        site.manage("add_person", "owen", "--role", "owner")
        site.start_web(workers=1)
        yield provider


@pytest.fixture
def visit(browser, site, provider):
    contexts = []

    def visit(path, **options):
        contexts.append(browser.new_context(base_url=site.url, **options))
        # The provider's page asks a CDN for its styles.
        contexts[-1].route(lambda url: not url.startswith((site.url, provider.url)), lambda route: route.abort())
        page = contexts[-1].new_page()
        page.goto(path)
        return page

    yield visit
    for context in contexts:
        context.close()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def is_on(page, heading):
    expect(page.get_by_role("heading", name=heading, level=1)).to_be_visible()


def sign_on(page, subject):
    page.get_by_role("link", name="Use single sign-on").click()
    page.get_by_placeholder("sub").fill(subject)
    press(page, "Authorize")


def give_password(page):
    page.get_by_label("Username").fill("owen")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def test_single_sign_on_gives_the_role_of_a_persons_groups_with_no_script(visit, provider):
    provider.knows("s-1", preferred_username="audrey", given_name="Audrey", family_name="Lund", groups=["audit"])
    page = visit("/access/", java_script_enabled=False)
    sign_on(page, "s-1")

    is_on(page, "Access record")
    expect(page.get_by_role("navigation", name="Main")).to_contain_text("Audrey Lund")
    assert page.goto("/settings/").status == 403


def test_someone_in_no_group_is_told_so(visit, provider):
    provider.knows("s-2", preferred_username="sam", groups=["sales"])
    page = visit("/")
    assert faults_of(page) == []
    sign_on(page, "s-2")

    expect(page.get_by_text("You are in none of the groups")).to_be_visible()
    assert faults_of(page) == []


def test_an_owner_requires_a_second_factor_sets_it_up_and_comes_back_with_a_recovery_code(visit):
    page = visit("/settings/signing-in/")
    give_password(page)
    page.get_by_label("Require a second factor").check()
    press(page, "Save")

    is_on(page, "Set up a second factor")
    assert faults_of(page) == []
    page.get_by_label("Code", exact=True).fill(code_from(page.locator("#key").inner_text()))
    page.get_by_label("Your password").fill(PASSWORD)
    press(page, "Turn it on")

    is_on(page, "Keep these recovery codes")
    assert faults_of(page) == []
    kept = page.get_by_role("listitem").first.inner_text()

    page = visit("/preferences/second-factor/")
    give_password(page)
    is_on(page, "Enter your code")
    assert faults_of(page) == []
    page.get_by_label("Code").fill(kept)
    press(page, "Sign in")

    expect(page.get_by_text("9 recovery codes left")).to_be_visible()
    assert faults_of(page) == []
