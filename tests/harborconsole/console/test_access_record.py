from datetime import timedelta

from django.db import OperationalError
from django.utils import timezone

from harborconsole.audit import access, history
from harborconsole.audit.models import Event
from harborconsole.console.timeline import ClaimFile
from harborconsole.conversations.models import Conversation
from harborconsole.intake.models import Upload
from harborconsole.records.models import Account, Claim
from harborconsole.reviews.models import Item, Queue
from tests.support.api import ACCOUNT, signed_in

CLAIM = "CLM-24-0913"


def entries():
    return list(Event.objects.filter(action__startswith="access.").order_by("pk"))


def listed(reader, **filters):
    rows = signed_in(reader).get("/access/", filters).context["rows"]
    return [(row.event.by, row.event.summary, row.what) for row in rows]


def test_every_page_that_shows_a_customer_records_who_opened_it(seeded, monkeypatch):
    monkeypatch.setattr(access, "ONE_LOOK", timedelta(0))
    item, upload = Item.objects.filter(queue=Queue.BLOCKED).first(), Upload.objects.filter(state="received").first()
    turn = item.turns.first()
    pages = {
        f"/conversations/{turn.conversation_id}/": turn.conversation,
        f"/replies/{turn.pk}/": turn.conversation,
        f"/items/{item.pk}/": turn.conversation,
        f"/claims/{CLAIM}/": Claim.objects.get(number=CLAIM),
        f"/accounts/{ACCOUNT}/": Account.objects.get(number=ACCOUNT),
        f"/drafts/{upload.draft.number}/": upload.draft,
        f"/files/{upload.file_id}/preview/": upload,
    }
    for url in pages:
        signed_in(seeded["operator"]).get(url, headers={"HX-Request": "true"})

    assert [one.subject for one in entries()] == [history.key_of(subject) for subject in pages.values()]
    assert {(one.action, one.by) for one in entries()} == {("access.opened", "Demo operator")}


def test_every_download_is_recorded_and_the_record_holds_nothing_that_was_typed(seeded):
    client, upload = signed_in(seeded["designer"]), Upload.objects.filter(state="received").first()
    for url in (
        "/conversations/?format=csv&q=private",
        "/conversations/?format=csv",
        "/studio/cases/export/",
        f"/claims/{CLAIM}/?format=csv",
        f"/files/{upload.file_id}/",
    ):
        client.get(url).getvalue()
    stored = str([vars(one) for one in entries()])

    assert [what for _, _, what in listed(seeded["auditor"], action="access.exported")] == [
        f"File {upload.file_id}",
        f"Claim {CLAIM}, its timeline",
        "The regression cases",
        "The list of conversations",
        "The list of conversations",
    ]
    assert not any(words in stored for words in ("private", upload.name, CLAIM))


def test_a_page_that_is_opened_again_soon_is_one_look_for_each_person(seeded):
    claim, now = Claim.objects.get(number=CLAIM), timezone.now()
    for role, minutes in (("operator", 0), ("operator", 4), ("owner", 4), ("operator", 6)):
        access.record_opening(subject=claim, route="claim", by=seeded[role], now=now + timedelta(minutes=minutes))

    assert [one.by for one in entries()] == ["Demo operator", "Demo claims owner", "Demo operator"]


def test_looking_is_no_part_of_a_things_own_history(seeded):
    before = ClaimFile.of(CLAIM).timeline()
    signed_in(seeded["operator"]).get(f"/claims/{CLAIM}/")

    assert (len(entries()), ClaimFile.of(CLAIM).timeline()) == (1, before)


def test_nothing_is_shown_if_it_cannot_be_recorded(seeded, monkeypatch):
    def fails(*_, **__):
        raise OperationalError

    client = signed_in(seeded["operator"])
    monkeypatch.setattr(history, "record", fails)

    assert [client.get(url).status_code for url in (f"/claims/{CLAIM}/", "/claims/?format=csv")] == [503, 503]


def test_the_record_is_filtered_by_person_number_and_day_and_can_be_exported(seeded):
    auditor, tomorrow = seeded["auditor"], timezone.localdate() + timedelta(days=2)
    signed_in(seeded["operator"]).get(f"/claims/{CLAIM}/")
    signed_in(seeded["designer"]).get(f"/accounts/{ACCOUNT}/")

    assert listed(auditor, about=CLAIM) == [("Demo operator", "Opened", f"Claim {CLAIM}")]
    assert listed(auditor, person=seeded["designer"].pk) == [("Demo designer", "Opened", f"Account {ACCOUNT}")]
    assert listed(auditor, since=tomorrow) == listed(auditor, about="nothing") == []
    assert f'"Opened","Claim {CLAIM}"' in signed_in(auditor).get("/access/?format=csv").getvalue().decode()
    assert listed(auditor)[0] == ("Demo auditor", "Exported", "The access record")


def test_an_entry_outlives_its_subject(auditor):
    access.record_opening(subject=Conversation(pk=987654), route="conversation", by=auditor, now=timezone.now())

    assert listed(auditor) == [("audrey", "Opened", "Conversation with the id 987654, since removed")]
