from axe_playwright_python.sync_playwright import Axe

from tests.browser.screens import all_screens


def test_axe_finds_nothing_in_light_or_dark_and_nothing_scrolls_sideways_at_360_px(sign_in, demo):
    page, axe, faults = sign_in("claims owner"), Axe(), []
    for url in all_screens(page, demo):
        page.goto(url)
        for scheme, width in (("light", 1360), ("dark", 360)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 860})
            response = axe.run(page, options={}).response
            assert response["passes"], url
            found = response["violations"]
            faults += [(url, scheme, violation["id"], violation["nodes"][0]["html"][:120]) for violation in found]
        if page.evaluate("document.documentElement.scrollWidth") > 360:
            faults.append((url, "scrolls sideways"))

    assert faults == []
