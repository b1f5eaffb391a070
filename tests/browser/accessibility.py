from axe_playwright_python.sync_playwright import Axe


def faults_of(page):
    """What axe finds on the open page, wide and light, then narrow and dark."""
    axe, faults = Axe(), []
    for scheme, width in (("light", 1360), ("dark", 360)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 860})
        response = axe.run(page, options={}).response
        assert response["passes"], page.url
        faults += [(page.url, scheme, one["id"], one["nodes"][0]["html"][:120]) for one in response["violations"]]
    if page.evaluate("document.documentElement.scrollWidth") > 360:
        faults.append((page.url, "scrolls sideways"))
    return faults
