from datetime import timedelta

import pytest
from django.db.models import Sum
from django.utils import timezone

from harborconsole.billing.models import Observation
from harborconsole.conversations.models import Conversation, Entry, Tally, Turn
from harborconsole.intake.models import Draft, Upload
from harborconsole.privacy import removal, retention
from harborconsole.privacy.models import Retention
from harborconsole.records.models import Account
from harborconsole.reviews import actions
from harborconsole.reviews.models import Item
from harborconsole.studio.sandbox import open_sandbox
from tests.harborconsole.privacy.test_holds import hold
from tests.support import imports
from tests.support.api import scan, signed_in
from tests.support.customers import history_faults, places_of, stored_files
from tests.support.forms import press


@pytest.fixture
def sweep(owner):
    def run(*, after_days=31, **days):
        retention.set_retention(days=dict.fromkeys(retention.PERIODS) | days, by=owner, now=timezone.now())
        retention.run_due(lambda: timezone.now() + timedelta(days=after_days))

    return run


def close_items(note=""):
    for item in Item.objects.filter(state="open"):
        actions.resolve(
            item=item, version=item.version, outcome="no_action", reason=note, by="tests", now=timezone.now()
        )


def test_by_default_nothing_expires(ada, sweep):
    ada.blocked()
    ada.file_report()
    close_items()
    before = places_of(ada.mark)

    sweep(after_days=30_000)

    assert places_of(ada.mark) == before


def test_an_old_conversation_goes_with_its_words_and_the_counts_and_records_stay(ada, sweep):
    ada.blocked()
    ada.draft()
    ada.upload()
    ada.bill()
    scan()
    close_items(f"{ada.mark}reason")
    open_sandbox(account=Account.objects.get(number=ada.number), now=timezone.now())

    sweep(after_days=29, conversation_days=30)
    assert Conversation.objects.count() == 2
    sweep(conversation_days=30, file_days=30, closed_item_days=30)

    assert places_of(*(ada.mark + word for word in ("shed", "hose", "photo", "bytes", "reason", "-chat"))) == {}
    assert (Account.objects.count(), Observation.objects.count()) == (2, 1)
    assert Tally.objects.aggregate(all=Sum("turns")) == {"all": 1}
    assert history_faults() == []


def test_a_conversation_stays_while_it_goes_on_or_has_an_open_item(ada, sweep):
    ada.blocked("open item")
    for name in ("goes on", "ended"):
        ada.turn("Hello", "Hello.", name)
    Entry._base_manager.filter(conversation__name="goes on").update(at=timezone.now() + timedelta(days=20))

    sweep(conversation_days=30)

    assert sorted(map(str, Conversation.objects.all())) == ["goes on", "open item"]


def test_a_filed_report_outlives_its_conversation_and_still_takes_documents(ada, sweep, owner, settings):
    claim, client = ada.file_report(), signed_in(owner)

    sweep(conversation_days=30)

    assert not Conversation.objects.exists()
    assert client.get(f"/files/{Upload.objects.get().file_id}/").getvalue() == ada.file().read()
    settings.CLAIMS_URL = "http://127.0.0.1/claims"
    added = client.post(
        f"/drafts/{Draft.objects.get()}/", {"satisfies": "damage_photos", "file": ada.file()}, follow=True
    )
    assert "Its conversation has expired" in added.text
    pages = [f"/items/{item.pk}/" for item in Item.objects.all()]
    assert [client.get(url).status_code for url in (*pages, f"/claims/{claim}/", "/drafts/stranded/")] == [200] * 4


def test_an_old_file_goes_and_its_report_says_so(ada, sweep, owner):
    claim, client = ada.file_report(), signed_in(owner)
    imported = imports.preview(client, "accounts", {"book.csv": "account,name\nCUST-3,Zebulon"})

    sweep(file_days=30)

    assert (stored_files(), places_of("zebulon")) == ([], {})
    assert client.get(f"/files/{Upload.objects.get().file_id}/").status_code == 404
    assert "Expired" in client.get(f"/claims/{claim}/").text
    assert "The file has expired." in client.get(imported).text


def test_a_draft_no_longer_counts_a_file_that_has_expired(ada, sweep):
    draft = ada.draft()
    ada.upload()
    scan()
    assert ada.tool("check_attachments", draft_id=draft["draft_id"])["material_received"]

    sweep(file_days=30)

    assert not ada.tool("check_attachments", draft_id=draft["draft_id"])["material_received"]


def test_a_file_that_is_still_scanning_waits(ada, sweep):
    ada.upload()

    sweep(file_days=30)

    assert len(stored_files()) == 1


def test_a_closed_item_goes_with_its_notes_and_its_conversation_stays(ada, sweep, owner):
    ada.blocked()
    asked = ada.tool("request_case_team_callback", claim_number=ada.claim)
    close_items(f"{ada.mark}reason")
    ada.blocked("later")

    sweep(closed_item_days=30)

    assert (Item.objects.get().conversation.name, places_of(f"{ada.mark}reason")) == ("later", {})
    turn = Turn.objects.earliest("pk")
    for url in (f"/replies/{turn.pk}/", f"/conversations/{turn.conversation_id}/", f"/claims/{ada.claim}/"):
        assert signed_in(owner).get(url).status_code == 200
    reference = next(value for value in asked.values() if str(value).startswith("HC-CT"))
    assert ada.tool("get_request_status", reference=reference)["status"] != "open"


@pytest.mark.parametrize("kind", ["account", "claim"])
def test_nothing_that_is_held_expires(ada, other, sweep, owner, kind):
    claims = {}
    for customer in (ada, other):
        customer.blocked()
        claims[customer] = customer.file_report()
        imports.preview(signed_in(owner), "decisions", {"a.csv": f"claim_number\n{claims[customer]}"})
    close_items()
    hold(kind, ada.number if kind == "account" else claims[ada], owner)
    before = {place: count for place, count in places_of(ada.mark, claims[ada]).items() if "_words" not in place}

    sweep(conversation_days=30, file_days=30, closed_item_days=30)

    assert places_of(ada.mark, claims[ada]).items() >= before.items()
    assert places_of(f"{other.mark}shed", f"{other.mark}bytes") == {}
    assert len(stored_files()) == 3


def test_each_transaction_takes_only_a_few(db, sweep, monkeypatch):
    Conversation.objects.bulk_create(Conversation(name=number, started_at=timezone.now()) for number in range(45))
    sizes, remove = [], removal.remove
    monkeypatch.setattr(
        removal, "remove", lambda things, **how: (sizes.append(len(things.conversations)), remove(things, **how))
    )

    sweep(conversation_days=30)

    assert (sizes, Conversation.objects.count()) == ([20, 20, 5], 0)


def test_periods_that_would_remove_something_are_saved_only_once_the_owner_has_seen_what(db, owner):
    Conversation.objects.create(name="old", started_at=timezone.now() - timedelta(days=40))
    page = signed_in(owner).get("/settings/retention/")

    warned = press(page, "Save", conversation_days=30)
    assert "Conversations: 1" in warned.text
    assert "Nothing is saved yet" in press(warned, "Save", conversation_days=3).text
    assert Retention.current().conversation_days is None
    assert "Keep conversations for 30 days" in press(warned, "Save").text
    assert press(page.client.get("/settings/retention/"), "Save", file_days=0).status_code == 422
