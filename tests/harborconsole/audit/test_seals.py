"""A change to the sealed history shows, unless it was made by `reword`."""

from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from harborconsole.audit import history, seals
from harborconsole.audit.models import Event
from harborconsole.audit.verifying import verify
from harborconsole.desk.models import DeskSettings
from tests.support.api import at_once

# What someone with the database's password can do.
rows = Event._base_manager


def write(count):
    return [
        history.record(
            "noted", f"Note {number}", subject=DeskSettings(pk=1), by="Zoë", at=timezone.now(), note="é", b=1.5, a=[1]
        )
        for number in range(count)
    ]


def verified(*arguments):
    call_command("verify_history", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


@pytest.fixture
def events(db):
    written = write(5)
    seals.seal_new()
    return list(Event.objects.filter(pk__in=[event.pk for event in written]).order_by("pk"))


def test_a_history_that_only_grows_still_leads_through_an_earlier_seal(events):
    seal = verified().split()[-1]
    write(450)

    assert "whole: 455 entries" in verified("--seal", seal)


@pytest.mark.parametrize(
    "change",
    [
        {"summary": "Something else"},
        {"note": ""},
        {"by": "Somebody else"},
        {"data": {}},
        {"action": "approved"},
        {"subject": "reviews.item:1"},
        {"at": timezone.now() - timedelta(days=1)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_changed_entry_is_named(events, change):
    rows.filter(pk=events[2].pk).update(**change)

    with pytest.raises(CommandError, match=rf"[Ee]ntry {events[2].pk} "):
        verified()


@pytest.mark.parametrize("place", [0, 2])
def test_a_removed_entry_shows(events, place):
    rows.filter(pk=events[place].pk).delete()

    with pytest.raises(CommandError, match=f"before entry {events[place + 1].pk} are missing"):
        verified()


def test_a_history_that_was_sealed_anew_fails_against_a_seal_that_was_kept(events):
    rows.update(position=None, note="Forged")

    with pytest.raises(CommandError, match="cut short or sealed anew"):
        verified("--seal", events[-1].seal)


def test_rewording_passes_whether_or_not_the_entry_was_sealed_yet(events):
    changed = [events[1], *write(1)]
    for note in ("Masked", ""):
        for event in changed:
            event.note = note
        seals.reword(changed, why="Erased", by="tests", now=timezone.now())

    assert "2 with words removed" in verified("--seal", events[-1].seal)


def test_a_rewording_vouches_only_for_what_it_wrote(events):
    events[1].note = ""
    seals.reword([events[1]], why="Erased", by="tests", now=timezone.now())
    rows.filter(pk__in=[events[1].pk, events[2].pk]).update(note="Forged", reworded_in=events[1].reworded_in)

    assert verify().faults == [f"The words of entry {event.pk} were changed." for event in events[1:3]]


def test_an_entry_that_is_committed_late_joins_the_end_of_the_chain(db):
    late, _ = write(2)
    rows.filter(pk=late.pk).delete()
    seals.seal_new()
    rows.bulk_create([late])

    assert "whole: 2 entries" in verified()


def test_writers_and_several_workers_make_one_chain(transactional_db):
    def write_and_seal(_):
        for _ in range(5):
            write(5)
            seals.seal_new()

    at_once(4, write_and_seal)

    assert "whole: 100 entries" in verified()
