from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from guards import ledger
from harborconsole.billing.models import Conflict, Line, Observation
from harborconsole.billing.reports import to_ledger
from harborconsole.desk.models import DeskSettings
from harborconsole.reviews.models import Item
from tests.support.api import ACCOUNT, OTHER_ACCOUNT, Api, at_once, observation, signed_in
from tests.support.site import free_port

START = timezone.now() - timedelta(hours=5)
observations = st.sampled_from(list(ledger.STATES)).flatmap(
    lambda source: st.builds(
        ledger.Observation,
        st.just(source),
        st.sampled_from("ab"),
        st.integers(0, 3),
        st.sampled_from(ledger.STATES[source][:3]),
        st.integers(0, 2).map(lambda hours: START + timedelta(hours=hours)),
    )
)
histories = st.lists(observations, min_size=1, max_size=14)


@given(histories, st.data())
def test_any_order_with_any_duplicates_gives_the_same_ledger(history, data):
    shuffled = data.draw(st.permutations(history + data.draw(st.lists(st.sampled_from(history)))))

    assert ledger.reduce(shuffled) == ledger.reduce(history)


@given(history=histories, size=st.integers(1, 6))
def test_the_database_agrees_with_the_pure_reducer(api, history, size):
    rows = [
        observation(one.source, one.revision, one.state, subject=one.subject, observed_at=one.observed_at)
        for one in history
    ]
    with transaction.atomic():
        for start in range(0, len(rows), size):
            api.ok("/billing/observations/batch", {"observations": rows[start : start + size]})
        stored, items = to_ledger(list(Line.objects.all()), list(Conflict.objects.all())), Item.objects.count()
        transaction.set_rollback(True)

    assert stored == ledger.reduce(history)
    assert items == len(stored.conflicts)


@pytest.fixture
def conflict(api):
    api.observe("payment", 41, "settled"), api.observe("invoice", 91, "paid")
    deliveries = [(6, "active"), (5, "lapsed"), (5, "lapsed"), (5, "active"), (7, "active")]
    assert [api.observe("policy", *one) for one in deliveries] == [
        "selected",
        "older",
        "duplicate",
        "conflict",
        "selected",
    ]
    return Item.objects.get()


def report(api, **arguments):
    return api.tool("get_billing_report", account=OTHER_ACCOUNT, policy_number="HC-HO-559034", **arguments)


def states(api, **arguments):
    return [source["state"] for source in report(api, **arguments)["sources"].values()]


def resolve(person, item, standing, seen_states=2):
    form = {
        "version": 1,
        "standing": standing,
        "reason": "A replayed batch",
        "reference": "INC-7",
        "seen_states": seen_states,
    }
    return signed_in(person).post(f"/items/{item.pk}/settle/", form).status_code


def test_a_conflict_withholds_its_own_source_or_the_whole_report(api, conflict):
    assert report(api).items() >= {"status": "investigate", "conflicts": ["policy"], "missing": [], "stale": []}.items()
    assert states(api) == ["settled", "paid", "unknown"]
    assert api.turn("Your payment has settled.")["action"] == "allow"
    assert api.turn("Your payment has settled, so your policy is active.")["findings"][0]["rule"] == "billing"
    assert states(api, contract="whole_report") == ["unknown"] * 3
    assert (
        api.tool("get_policy_status", account=OTHER_ACCOUNT, policy_number="HC-HO-559034")["reason"]
        == "conflicted_revision"
    )
    DeskSettings(pk=1, report_contract="whole_report").save()
    assert states(api) == ["unknown"] * 3


def test_only_the_owners_resolution_clears_it_and_only_a_new_contradiction_reopens_it(api, conflict, operator, owner):
    assert api.post(f"/reviews/{conflict.pk}/resolve", {"outcome": "no_action", "reason": "x"}).status_code == 409
    assert [
        resolve(operator, conflict, "active"),
        resolve(owner, conflict, "active"),
        resolve(owner, conflict, "lapsed"),
    ] == [403, 302, 409]
    assert (api.observe("policy", 5, "lapsed"), report(api)["status"]) == ("duplicate", "ready")
    assert Observation.objects.filter(revision=5).count() == 2

    assert api.observe("policy", 5, "cancelled") == "conflict"
    assert [item["id"] for item in api.queue("conflicted_revisions")["items"]] == [conflict.pk]
    assert [resolve(owner, conflict, "active"), resolve(owner, conflict, "active", seen_states=3)] == [409, 302]


@pytest.mark.parametrize(("standing", "state"), [("failed", "failed"), ("withdrawn", "unknown")])
def test_a_resolution_of_the_latest_revision_decides_the_state(api, owner, standing, state):
    api.observe("payment", 3, "settled"), api.observe("payment", 3, "failed")
    resolve(owner, Item.objects.get(), standing)

    assert (states(api)[0], report(api)["conflicts"]) == (state, [])


def test_each_source_has_its_own_window_and_a_duplicate_renews_it(api):
    DeskSettings(pk=1, billing_payment_hours=2).save()
    api.observe("payment", 1, "settled", observed_at=START), api.observe("invoice", 1, "paid", observed_at=START)
    assert (report(api)["stale"], report(api)["missing"]) == (["payment"], ["policy"])

    assert api.observe("payment", 1, "settled") == "duplicate"
    assert states(api) == ["settled", "paid", "unknown"]


def test_the_report_gives_the_subject_asked_for_or_else_the_one_observed_last(api):
    (
        api.observe("payment", 1, "pending", subject="june"),
        api.observe("payment", 9, "settled", subject="may", observed_at=START),
    )

    assert [states(api, **asked)[0] for asked in ({}, {"payment": "may"}, {"payment": "july"})] == [
        "pending",
        "settled",
        "unknown",
    ]


def test_a_key_speaks_only_for_its_sources_and_is_recorded(desk):
    feed = Api(scopes=["billing"], sources=["payment"])
    response = feed.post("/billing/observations", observation("policy", 1, "active"))

    assert (response.status_code, response.json()["detail"][:7]) == (403, "source:")
    assert feed.observe("payment", 2**63 - 1, "settled") == "selected"
    assert Observation.objects.get().key == feed.key


@pytest.mark.parametrize(
    ("field", "fields"),
    [
        *(("revision", {"revision": revision}) for revision in (True, 1.5, -1, 2**63, "5", None)),
        ("state", {"state": "active"}),
        ("observed_at", {"observed_at": timezone.now() + timedelta(days=1)}),
        ("observed_at", {"observed_at": "2026-01-01T10:00:00"}),
        ("policy_number", {"account": ACCOUNT}),
    ],
)
def test_a_bad_observation_is_refused_by_field_and_spoils_its_batch(api, field, fields):
    good = observation("payment", 1, "settled")

    assert api.post("/billing/observations", good | fields).json()["detail"].startswith(f"{field}:")
    assert (
        api.post("/billing/observations/batch", {"observations": [good, good | fields]})
        .json()["detail"]
        .startswith(f"observations.1.{field}:")
    )
    assert not Observation.objects.exists()


def test_taking_an_observation_reads_only_its_own_revision(api):
    api.ok(
        "/billing/observations/batch",
        {"observations": [observation("policy", number, "active") for number in range(500)]},
    )
    with CaptureQueriesContext(connection) as queries:
        api.observe("policy", 7, "active")

    (read,) = (query["sql"] for query in queries if 'FROM "billing_observation"' in query["sql"])
    assert '"revision" IN (7)' in read


def test_the_halves_of_a_conflict_from_two_processes_open_one_item(demo):
    first_url, demo.port = demo.url, free_port()
    demo.start_web(workers=1)
    with demo.api() as api:
        before = api.get("/reviews?queue=conflicted_revisions").json()["count"]
        for revision in range(10):
            halves = [
                (url, observation("invoice", revision, state))
                for url, state in ((first_url, "paid"), (demo.url, "void"))
            ]
            outcomes = at_once(
                2,
                lambda index, halves=halves: api.post(
                    f"{halves[index][0]}/api/v1/billing/observations", json=halves[index][1]
                ).json(),
            )
            assert sorted(answer["outcome"] for answer in outcomes) == ["conflict", "selected"]

        assert api.get("/reviews?queue=conflicted_revisions").json()["count"] == before + 10
