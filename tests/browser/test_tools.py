"""From no profile to an allowed reply, by the screen alone."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.test_operator import press

PRAIRIE = Path(__file__).parents[1] / "accuracy" / "sets" / "prairie.jsonl"


def test_a_designer_maps_a_claim_tool_and_the_next_live_turn_is_allowed(sign_in, demo):
    cases = [
        case for case in map(json.loads, PRAIRIE.read_text(encoding="utf-8").splitlines()) if "slip" not in case["id"]
    ]
    (demo.folder / "prairie.json").write_text(json.dumps(cases[:4]))
    demo.manage("import_conversations", demo.folder / "prairie.json")
    result = next(message["content"] for message in cases[0]["messages"] if message["role"] == "tool")

    def turn(conversation, reply):
        body = {"reply": reply, "events": [{"tool": "get_claim", "result": result}], "can_retry": False}
        with demo.api() as api:
            return api.post(f"/conversations/{conversation}/turns", json=body).json()["action"]

    true = "An inspection is scheduled on claim 000-00-418207, and your adjuster is Dana Whitlock."
    assert turn("before", true) == "replace"
    page = sign_in("claims owner")
    page.get_by_text("Studio", exact=True).click()
    page.get_by_role("link", name="Tools").click()
    page.get_by_role("link", name="get_claim", exact=True).click()
    expect(page.get_by_label("Number (required)")).to_have_value("claimNumber")
    expect(page.get_by_label("Handler")).to_have_value("assignedUser.displayName")
    expect(page.get_by_label("“inspectionset” means")).to_have_value("unassigned")

    page.get_by_label("“inspectionset” means").select_option("closed")
    expect(page.locator(".follows")).to_contain_text("closed")
    expect(page.locator(".follows")).not_to_contain_text("An inspection is scheduled")
    page.get_by_label("“inspectionset” means").select_option("inspection_scheduled")
    expect(page.locator(".follows li", has_text="An inspection is scheduled")).to_contain_text("Newly allowed")

    press(page, "Propose")
    expect(page.locator("#check")).to_contain_text("The release check passed")
    press(page, "Approve and release")

    assert turn("after", true) == "allow"
    assert turn("reserve", "We have set aside $14,800.") == "replace"
