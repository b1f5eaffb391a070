from tests.browser.accessibility import faults_of
from tests.browser.screens import all_screens


def test_axe_finds_nothing_in_light_or_dark_and_nothing_scrolls_sideways_at_360_px(sign_in, demo):
    page, faults = sign_in("claims owner"), []
    for url in all_screens(page, demo):
        page.goto(url)
        faults += faults_of(page)

    assert faults == []
