"""These commit, since nothing is kept between turns until it is committed."""

import pytest
from django.utils import timezone

import guards.evidence
from harborconsole.conversations import evidence, turns
from harborconsole.conversations.models import Entry, Turn
from harborconsole.operations import waiting
from tests.support import receipts
from tests.support.api import Api, at_once

pytestmark = pytest.mark.django_db(transaction=True)
ACTIVE = "Your policy is active."


def status(state, **more):
    result = receipts.policy(state, observed_at=timezone.now().isoformat())
    return {"tool": "get_policy_status", "result": result, **more}


@pytest.fixture
def api():
    return Api()


def test_a_turn_reads_only_its_own_results(api, monkeypatch):
    for _ in range(5):
        api.turn("One moment.", events=[{"user": "And now?"}, status("active")])
    read, reads = guards.evidence.read_result, []
    monkeypatch.setattr(guards.evidence, "read_result", lambda *given: reads.append(given) or read(*given))

    assert api.turn(ACTIVE)["action"] == "allow"
    assert reads == []
    assert api.turn(ACTIVE, events=[status("lapsed")])["action"] == "retry"


def test_what_another_process_stored_counts_and_what_was_rolled_back_does_not(api, monkeypatch):
    api.turn("One moment.", events=[status("active")])
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(evidence, "_kept", {})
        api.turn("One moment.", events=[status("lapsed")])
    with monkeypatch.context() as failing:
        failing.setattr(turns, "store_turn", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            api.turn("One moment.", events=[status("active")])

    assert api.turn(ACTIVE)["action"] == "retry"


def test_an_event_is_stored_once_for_its_id_and_never_for_its_content(api):
    events = [status("active", id="a"), status("lapsed", id=2), {"user": "Hi"}]
    api.turn("One moment.", events=[*events, events[0]])
    answer = api.turn(ACTIVE, events=[events[0], events[2]])
    api.turn("One moment.", "another", events=events[:1])

    assert answer["action"] == "retry"
    assert list(Entry.objects.order_by("pk").values_list("event_id", flat=True)) == ["a", "2", "", "", "a"]


def test_the_same_events_sent_by_several_at_once_are_stored_once(api):
    at_once(4, lambda _: api.turn("One moment.", events=[status("active", id="a")]))

    assert (Entry.objects.count(), Turn.objects.count()) == (1, 4)


def test_a_full_conversation_is_refused_by_name(api, monkeypatch):
    monkeypatch.setattr(evidence, "MAX_EVENTS", 3)
    api.turn("One moment.", events=[{"user": "Hi"}] * 3)
    refused = api.post("/conversations/c1/turns", {"reply": "Hello.", "events": [{"user": "Hi"}]})

    assert refused.status_code == 413
    assert "at most 3 messages and results" in refused.json()["detail"]
    assert Entry.objects.count() == 3


@pytest.mark.parametrize(("event", "kept"), [({"id": "a", "user": "Hi"}, 1), ({"user": "Hi"}, 0)])
def test_a_turn_past_its_deadline_is_not_stored_and_can_be_sent_again(api, monkeypatch, event, kept):
    body, headers = {"reply": "Hello.", "events": [event]}, {"X-Harbor-Timeout": "60", "Idempotency-Key": "k"}
    judge = turns.judge

    def slowly(*given, **named):
        monkeypatch.setattr(waiting.Waiting, "seconds_left", 0)
        return judge(*given, **named)

    monkeypatch.setattr(turns, "judge", slowly)
    late = api.post("/conversations/c1/turns", body, **headers)
    monkeypatch.undo()

    assert (late.status_code, late["Retry-After"], Turn.objects.count()) == (503, "1", 0)
    assert Entry.objects.count() == kept
    assert api.ok("/conversations/c1/turns", body, **headers)["action"] == "allow"
    assert Entry.objects.count() == 1


@pytest.mark.parametrize("timeout", ["soon", "0", "-1", "nan"])
def test_a_timeout_that_is_no_time_is_refused(api, timeout):
    refused = api.post("/conversations/c1/turns", {"reply": "Hello."}, **{"X-Harbor-Timeout": timeout})

    assert (refused.status_code, refused.json()["detail"][:16]) == (422, "X-Harbor-Timeout")
