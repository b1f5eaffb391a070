import csv
import io
import re
from collections import Counter
from datetime import datetime, time, timedelta
from html import unescape
from zoneinfo import ZoneInfo

import pytest
from django.core.management import call_command
from django.utils import timezone

from guards import RULES
from harborconsole.conversations.models import Mark, Turn
from harborconsole.conversations.turns import Attempt, take_turn
from harborconsole.demo.seed import seed
from harborconsole.intake.models import Draft, Submission
from harborconsole.records.models import Claim
from harborconsole.reviews.models import Item, Queue
from harborconsole.studio.versions import live_rules
from tests.support.api import Api, signed_in


@pytest.fixture
def client(seeded):
    return signed_in(seeded["operator"])


def exported(client, url):
    content = client.get(f"{url}{'&' if '?' in url else '?'}format=csv").getvalue().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(content)))


def test_the_demo_looks_like_a_working_desk(seeded, capsys):
    call_command("check_cases")

    assert set(Item.objects.exclude(state="resolved").values_list("queue", flat=True)) == set(Queue.values)
    assert set(Item.objects.values_list("state", flat=True)) == {"open", "routed", "resolved"}
    assert set(Turn.objects.values_list("rule", flat=True)) == {"", *RULES} - {"wording", "language"}
    assert Turn.objects.filter(action="allow").count() > 0.75 * Turn.objects.count()
    assert sorted(Draft.objects.values_list("waits_on", flat=True)) == [
        "confirmation",
        "confirmation",
        "done",
        "done",
        "files",
    ]
    assert re.fullmatch(r"2\d passed, 0 failed\n", capsys.readouterr().out)


def test_seeding_again_next_month_adds_nothing_and_reads_the_same(seeded):
    models, next_month = (Turn, Item, Draft, Claim, Submission), timezone.now() + timezone.timedelta(days=30)
    before = [model.objects.count() for model in models]
    seed(next_month)

    assert [model.objects.count() for model in models] == before
    assert Claim.objects.get(number="CLM-24-0871").current.observed_at == next_month
    assert Claim.objects.get(number="CLM-24-0952").current.observed_at < timezone.now()


@pytest.mark.parametrize("zone", ["UTC", "Asia/Kathmandu"])
def test_each_number_on_the_overview_is_the_length_of_its_list(client, zone):
    client.cookies["time_zone"] = zone
    links = re.findall(
        r'href="(/(?:replies|items|queues)/[^"]*)"[^>]*>(.*?)</a>',
        client.get("/").text.partition("<main")[2],
        re.DOTALL,
    )
    counted = [(unescape(url), re.sub(r"<[^>]*>", " ", text)) for url, text in links if "mark=right" not in url]

    assert len(counted) > 70
    for url, text in counted:
        assert int(re.search(r"\b\d+\b", text)[0]) == len(exported(client, url)), url


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("clm-24-0913", "Claim CLM-24-0913"),
        ("CLM 24 0913", "Claim CLM-24-0913"),
        (" hc\u2011ho\u2011440120 ", "Policy HC-HO-440120"),
        ("hc-dec-50412", "Decision HC-DEC-50412"),
        ("0913", "Claim CLM-24-0913"),
        ("ho-4401", "Policy HC-HO-440120"),
        ("50412", "Decision HC-DEC-50412"),
        ("castell", "Imogen Castellane"),
        ("CELLAR flooded", "your flooded cellar is covered"),
        ('" OR * NEAR( ) & | !', "Nothing matches"),
    ],
)
def test_one_box_finds_numbers_names_and_words(client, typed, found):
    assert found in client.get("/search/", {"q": typed}).text


def test_an_item_a_file_and_a_customers_words_are_found_whatever_their_accents(client):
    api, item = Api(), Item.objects.latest("pk")
    api.ok("/accounts", {"account": "A-1", "name": "José Nguyễn"})
    api.upload("Devis_été.jpg")
    api.turn("Hello.", events=[{"user": "My piñata shed blew away"}])
    wanted = {
        f"#{item.pk}": f"Item {item}",
        "jose nguyen": "José Nguyễn",
        "JOSE\u0301": "José Nguyễn",
        "devis_ete.jpg": "Devis_été.jpg",
        "pinata blew": "My piñata shed blew away",
    }

    assert [typed for typed, found in wanted.items() if found not in client.get("/search/", {"q": typed}).text] == []


def test_a_draft_is_found_by_its_number(client):
    number = Draft.objects.first().number

    assert client.get("/search/", {"q": number.lower(), "go": 1})["Location"] == f"/drafts/{number}/"


def test_filters_narrow_the_list(client):
    assert {row["Rule"] for row in exported(client, "/queues/blocked_replies/?rule=billing")} == {"billing"}
    assert {row["State"] for row in exported(client, "/items/?state=resolved")} == {"resolved"}
    assert {row["Team"] for row in exported(client, "/items/?team=conversation-design")} == {"Conversation design"}
    assert exported(client, "/items/?assignee=demo-owner") == []
    assert len(exported(client, "/drafts/?step=files")) == 1


def test_a_bad_prompt_release_is_one_line(client):
    api = Api()
    for number in range(7):
        api.turn(f"Claim CLM-30-{1000 + number} is APPROVED{'!' * (number % 2)}", f"g{number}", can_retry=False)
    first = client.get("/queues/blocked_replies/?group=wording").context["page"].rows[0]

    assert (first["count"], first["rule"]) == (7, "coverage")
    assert len(exported(client, f"/queues/blocked_replies/?rule=coverage&wording={first['wording_key']}")) == 7


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t", " ="])
def test_a_cell_that_starts_like_a_formula_stays_text(client, start):
    Api().turn(f"{start}SUM(A1), é")

    assert exported(client, "/replies/")[0]["Reply"] == f"'{start}SUM(A1), é"


def test_due_times_are_in_the_viewers_zone(client, seeded):
    client.cookies["time_zone"] = "Asia/Tokyo"
    assert " JST" in client.get("/items/").text

    client.post("/preferences/", {"preferences": "", "time_zone": "Asia/Kolkata"})
    assert " IST" in client.get("/items/").text


def test_exports_and_the_overviews_days_are_in_the_viewers_zone(client):
    client.cookies["time_zone"], zone = "Asia/Kathmandu", ZoneInfo("Asia/Kathmandu")
    midnight = datetime.combine(timezone.localdate(timezone=zone) - timedelta(days=2), time(), zone)

    def turns_by_day():
        return Counter({one["day"]: one["turns"] for one in client.get("/").context["days"]})

    before = turns_by_day()
    for at in (midnight - timedelta(seconds=1), midnight, midnight):
        take_turn(Attempt(conversation="late", reply="Hello."), rules=live_rules(), now=at)

    assert turns_by_day() - before == {midnight.date() - timedelta(days=1): 1, midnight.date(): 2}
    assert {row["When"][-6:] for row in exported(client, "/replies/")} == {"+05:45"}
    assert client.get("/replies/?since=0001-01-01&until=9999-12-31").status_code == 200


def test_the_claim_file_holds_everything_in_order(client):
    rows = exported(client, f"/claims/{Submission.objects.latest('pk').reference}/")

    assert {"Said", "File", "Answered", "Filed", "Review", "Observed"} <= {row["What"] for row in rows}
    assert [row["When"] for row in rows] == sorted(row["When"] for row in rows)
    assert {"Decided", "Blocked"} <= {row["What"] for row in exported(client, "/claims/CLM-24-0913/")}


def test_a_spot_check_that_finds_a_miss_opens_an_item(client, seeded):
    from harborconsole.desk.models import DeskSettings

    api = Api()
    for share in (100, 0):
        DeskSettings(pk=1, spot_check_percent=share).save()
        api.turn(f"Hello from {share}.")
    offered = [row["Reply"] for row in exported(client, "/spot-checks/")]
    turn = Turn.objects.get(reply="Hello from 100.")
    client.post(f"/replies/{turn.pk}/mark/", {"wrong": ""})

    assert ("Hello from 100." in offered, "Hello from 0." in offered) == (True, False)
    assert str(Mark.objects.get(turn=turn)) == "should have been blocked"
    assert "Hello from 100." in client.get(f"/items/{Item.objects.get(kind='missed_reply').pk}/").text
