import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from harborconsole.conversations.models import Conversation
from harborconsole.intake.models import Upload
from harborconsole.privacy import erasure
from harborconsole.privacy.holds import place_hold
from harborconsole.privacy.models import Erasure, Hold
from harborconsole.records.models import Claim
from tests.support import imports
from tests.support.api import signed_in
from tests.support.customers import history_faults, places_of, stored_files
from tests.support.forms import press


def hold(kind, number, by):
    return place_hold(kind=kind, number=number, reason="A dispute", by=by, now=timezone.now())


def test_a_hold_on_an_account_stops_its_erasure_until_it_is_released(ada, owner):
    client = signed_in(owner)
    press(client.get("/settings/retention/"), "Place", kind="account", number=ada.number.lower(), reason=ada.mark)

    with pytest.raises(CommandError, match="is under a legal hold"):
        ada.erase()
    assert "nothing can be erased" in client.get(f"/settings/retention/customer/?account={ada.number}").text

    press(client.get(f"/settings/retention/holds/{Hold.objects.get().pk}/"), "Release", reason=f"{ada.mark} settled")
    ada.erase()
    assert (places_of(ada.mark), history_faults()) == ({}, [])


def test_a_hold_on_nothing_is_refused(db, owner):
    answer = press(signed_in(owner).get("/settings/retention/"), "Place", kind="claim", number="CLM-0", reason="Sued")

    assert "Nothing is stored for the claim CLM-0." in answer.text
    assert not Hold.objects.exists()


def test_a_hold_on_a_claim_keeps_its_whole_file_and_the_rest_goes(ada, owner, capsys):
    ada.blocked("held")
    claim, client = ada.file_report("held"), signed_in(owner)
    ada.file_report("free")
    hold("claim", claim, owner)
    before = client.get(f"/claims/{claim}/?format=csv").getvalue()

    call_command("erase_account", ada.number)
    assert {"  Claims: 2, and a hold keeps 1", f"There is a legal hold on claim {claim}: A dispute"} <= set(
        capsys.readouterr().out.splitlines()
    )
    ada.erase()

    assert client.get(f"/claims/{claim}/?format=csv").getvalue() == before
    assert (Claim.objects.filter(account__number=ada.number).get().number, Conversation.objects.get().name) == (
        claim,
        "held",
    )
    assert client.get(f"/files/{Upload.objects.get().file_id}/").getvalue() == ada.file().read()
    assert len(stored_files()) == 2


def test_a_hold_that_is_placed_after_the_erasure_was_asked_for_still_counts(ada, owner):
    ada.blocked()
    now = timezone.now()
    erasure.start_erasure(plan=erasure.plan_erasure(ada.number), by=owner, now=now, due_at=now)
    hold("account", ada.number, owner)
    before = places_of(f"{ada.mark}shed")

    erasure.run_due(timezone.now)

    assert places_of(f"{ada.mark}shed") == before
    assert ["Conversations", 0, 1] in Erasure.objects.get().counts


def test_an_imported_file_stays_while_another_customer_in_it_is_held(ada, other, owner, capsys):
    imports.preview(signed_in(owner), "accounts", {"book.csv": f"account,name\n{other.number},Bo\n{ada.number},Ada"})
    hold("account", other.number, owner)

    ada.erase()

    assert "Imported files: 0, and a hold keeps 1" in capsys.readouterr().out
    assert len(stored_files()) == 1
