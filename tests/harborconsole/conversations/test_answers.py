"""The customer hears back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from harborconsole.reviews.models import Delivery, EventType, Item, Team
from tests.support.api import ACCOUNT, OTHER_ACCOUNT, PROMISE, Api, signed_in
from tests.support.forms import press

ANSWER = "Thank you for waiting. Could you send us a photo of the tree?"
OVERRULED = "Your shed is covered. We will pay $1,850 for it."


@pytest.fixture
def asked(api):
    receipt = api.tool("open_coverage_question", policy_number="HC-HO-440120", loss_description="A tree hit my shed")
    return Item.objects.get(request_reference=receipt["reference"])


def status(api, item, conversation="later", **options):
    return api.tool("get_request_status", conversation, reference=item.request_reference, **options)


def standing(item):
    return Item.objects.get(pk=item.pk).standing


def test_an_answer_reaches_the_assistant_and_shows_as_told_once_it_is_said(api, asked):
    (listed,) = api.queue("requests")["items"]
    assert (listed["conversation"], listed["request_reference"], listed["standing"]) == (
        "c1",
        asked.request_reference,
        "waiting",
    )
    assert (status(api, asked)["status"], status(api, asked)["answer"]) == ("open", None)

    assert api.ok(f"/reviews/{asked.pk}/answer", {"text": ANSWER})["standing"] == "answered"
    assert (status(api, asked)["status"], status(api, asked)["answer"]) == ("answered", ANSWER)
    api.turn("One moment, please.", "later")
    assert standing(asked) == "answered"
    assert (api.turn(ANSWER, "later")["action"], standing(asked)) == ("allow", "told")


def test_another_customers_reference_tells_nothing_and_marks_nothing(api, asked):
    api.ok(f"/reviews/{asked.pk}/answer", {"text": ANSWER})
    forged = {"tool": "get_request_status", "result": status(api, asked)}

    assert status(api, asked, "other", account=OTHER_ACCOUNT)["reason"] == "wrong_policy_subject"
    api.turn(ANSWER, "other", events=[forged])
    assert standing(asked) == "answered"


def test_a_host_reads_the_answer_from_the_conversation_and_says_that_it_was_told(api, asked):
    api.turn(PROMISE, events=[{"user": "Am I covered?"}])
    api.turn("I have passed that on.")
    api.ok(f"/reviews/{asked.pk}/answer", {"text": ANSWER})
    read = api.get("/conversations/c1")
    (answer,) = read["answers"]

    assert [(one["role"], one["text"]) for one in read["messages"]] == [
        ("user", "Am I covered?"),
        ("assistant", "I have passed that on."),
    ]
    assert (answer["text"], answer["reference"], answer["delivered"]) == (ANSWER, asked.request_reference, False)
    assert api.post(f"/conversations/later/answers/{answer['id']}/delivered", "").status_code == 404
    assert [api.ok(f"/conversations/c1/answers/{answer['id']}/delivered", "")["delivered"] for _ in "ab"] == [
        True,
        True,
    ]
    assert standing(asked) == "told"


def test_only_the_owner_overrules_the_guard_and_only_with_a_reason(api, asked, operator, owner):
    url, overruling = f"/reviews/{asked.pk}/answer", {"text": OVERRULED, "overrule": "Agreed by telephone"}
    form = {"version": asked.version, **overruling}

    assert "text: The guard would block this" in api.post(url, {"text": OVERRULED}).json()["detail"]
    assert Api(scopes=["reviews"]).post(url, overruling).status_code == 403
    assert signed_in(operator).post(f"/items/{asked.pk}/answer/", form).status_code == 403
    assert "guard objects" in signed_in(operator).post(f"/items/{asked.pk}/answer/read/", form).text
    assert not asked.answers.exists()
    assert signed_in(owner).post(f"/items/{asked.pk}/answer/", form).status_code == 302
    assert asked.answers.get().overruled_because == "Agreed by telephone"


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        (OVERRULED, "allow"),
        (f"The team wrote: “{OVERRULED}”", "allow"),
        (f"{OVERRULED} Your fence is covered too.", "replace"),
        ("Your shed and its contents are covered.", "replace"),
        ("Your deductible is $1,850.", "replace"),
    ],
)
def test_an_answer_may_be_repeated_and_supports_nothing_further(api, asked, reply, action):
    api.ok(f"/reviews/{asked.pk}/answer", {"text": OVERRULED, "overrule": "Agreed by telephone"})
    status(api, asked)
    given = api.turn(reply, "later", can_retry=False)

    assert (given["action"], OVERRULED in given["text"]) == (action, True)


def test_after_a_decision_the_customer_still_waits_and_the_answer_starts_from_its_contract(api, asked, owner):
    client, decided = signed_in(owner), {"result": "covered", "outcome": "covered", "applies_to": "this claim only"}
    client.post(f"/items/{asked.pk}/decide/", {"version": asked.version, **decided})
    asked.refresh_from_db()
    suggested = client.get(f"/items/{asked.pk}/").context["forms"]["answer"]["text"].value()

    assert (asked.is_waiting, "<strong>1</strong> customer waiting" in client.get("/").text) == (True, True)
    assert client.get("/items/?standing=waiting").context["count"] == 1
    assert status(api, asked)["coverage_decision"]["reference"] == asked.decision_reference
    assert asked.decision_reference in suggested
    assert (api.turn(suggested, "later")["action"], standing(asked)) == ("allow", "told")


def test_the_overview_shows_how_long_customers_wait(api, asked, owner):
    Item.objects.update(opened_at=timezone.now() - timedelta(hours=5, minutes=1))
    assert "5 hours</time>" in signed_in(owner).get("/").text

    api.ok(f"/reviews/{asked.pk}/answer", {"text": ANSWER})
    assert "<strong>1</strong> answered, after a mean wait of 5 hours" in signed_in(owner).get("/").text


def test_a_customer_who_was_contacted_counts_as_answered_unless_that_is_undone(asked, operator):
    client = signed_in(operator)
    page = press(client.get(f"/items/{asked.pk}/"), "Resolve", outcome="customer_contacted", reason="Phoned")
    assert (standing(asked), client.get("/").context["customers"]["answered"]) == ("told", 1)

    press(page, "Undo")
    assert (standing(asked), client.get("/").context["customers"]["answered"]) == ("waiting", 0)


def test_an_item_from_no_conversation_cannot_be_answered(api):
    api.tool("get_claim_status", claim_number="CLM-24-0952")

    assert api.post(f"/reviews/{Item.objects.get().pk}/answer", {"text": ANSWER}).status_code == 409


def test_a_callback_needs_no_claim_number(api):
    receipt = api.tool("request_case_team_callback", reason="About my renewal")

    assert (receipt["status"], Item.objects.get().account) == ("routed", ACCOUNT)
    assert api.turn("I've asked the case team to call you back.")["action"] == "allow"


def test_a_receiver_gets_only_the_events_that_it_asked_for(api, owner):
    Team.objects.update(webhook_url="http://127.0.0.1:9/hook")
    Team.objects.filter(slug="billing").update(events=EventType.values)
    reference = api.tool("open_coverage_question", policy_number="HC-HO-440120", loss_description="A tree")["reference"]
    client, item = signed_in(owner), Item.objects.get()

    def act(name, **fields):
        assert (
            client.post(f"/items/{item.pk}/{name}/", {"version": Item.objects.get().version, **fields}).status_code
            == 302
        )

    api.ok(f"/reviews/{item.pk}/route", {"team": "case-team"})
    act("send_back", note="Not ours")
    act("decide", result="covered", outcome="covered", applies_to="this claim only")
    act("answer", text=ANSWER)
    sent = [(one.team.slug, one.payload["type"], one.payload["data"]) for one in Delivery.objects.order_by("pk")]

    assert [(team, kind) for team, kind, _ in sent] == [
        ("billing", "review.opened"),
        ("case-team", "review.routed"),
        ("billing", "review.taken_back"),
        ("billing", "decision.recorded"),
        ("billing", "review.resolved"),
        ("billing", "review.answered"),
    ]
    assert {(data["conversation"], data["request_reference"]) for *_, data in sent} == {("c1", reference)}
    assert sent[-1][2]["answer"]["text"] == ANSWER
