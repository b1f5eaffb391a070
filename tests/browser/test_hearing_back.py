"""A customer's question goes from the assistant to a person, and back."""

from playwright.sync_api import expect

from tests.browser.test_operator import open_first, press
from tests.support.api import ACCOUNT, PROMISE


def call(demo, conversation, tool, account=ACCOUNT, **arguments):
    with demo.api() as api:
        asked = {"account": account, "arguments": arguments}
        return api.post(f"/conversations/{conversation}/tools/{tool}", json=asked).json()


def say(demo, conversation, reply, **options):
    with demo.api() as api:
        turn = {"reply": reply, "account": ACCOUNT, **options}
        return api.post(f"/conversations/{conversation}/turns", json=turn).json()["action"]


def test_a_question_is_decided_and_answered_and_shows_as_told_once_the_assistant_says_it(sign_in, demo):
    loss = {"policy_number": "HC-HO-440120", "loss_description": "An oak fell on my shed"}
    reference = call(demo, "oak", "open_coverage_question", **loss)["reference"]
    page = sign_in("claims owner")
    heading, answer = page.locator(".heading"), page.get_by_label("Your answer, as the customer will read it")
    open_first(page, "requests", "An oak fell")
    expect(heading).to_contain_text("Customer waiting")
    answer.fill(PROMISE)
    expect(page.locator("#warning")).to_contain_text("The guard objects")
    answer.clear()

    page.get_by_role("radio", name="Covered", exact=True).check()
    page.get_by_label("In words").fill("covered")
    press(page, "Record decision")
    expect(page.locator(".notice.good").first).to_contain_text("Recorded the decision")
    expect(heading).to_contain_text("Customer waiting")
    expect(answer).to_contain_text("HC-DEC-")
    written = answer.input_value()
    press(page, "Answer the customer")
    expect(heading).to_contain_text("Answered, not yet told")

    assert call(demo, "next-day", "get_request_status", reference=reference)["answer"] == written
    assert say(demo, "next-day", written) == "allow"
    page.reload()
    expect(heading).to_contain_text("Customer told")


def test_the_demos_rules_close_what_a_retry_mended_and_give_the_waiting_customer_first(sign_in, demo):
    demo.ask("Item.objects.filter(queue='blocked_replies').update(state='resolved')")
    for number in range(20):
        say(demo, f"watched-{number}", PROMISE, mode="watch")
    assert [say(demo, "mended", reply) for reply in (PROMISE, "I can't say whether it is.")] == ["retry", "allow"]
    say(demo, "waiting", "Your garage is covered.", can_retry=False)
    page = sign_in("operator")
    page.goto("/queues/blocked_replies/")
    expect(page.locator(".toolbar")).to_contain_text("21 items")
    press(page, "Take next")

    expect(page.locator(".heading")).to_contain_text("Customer waiting")
    expect(page.locator("mark").first).to_contain_text("garage is covered")
