"""Check the sealed history, from its first entry to its last."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from harborconsole.audit import seals
from harborconsole.audit.models import Event

_PAGE = 2_000


@dataclass
class Verification:
    entries: int = 0
    reworded: int = 0
    last_seal: str = ""
    faults: list[str] = field(default_factory=list)


def verify(*, earlier_seal: str = "") -> Verification:
    """`earlier_seal` was kept outside the database. The history must still lead through it."""
    found, unmet, last = Verification(), earlier_seal, Event()
    vouched_in = lru_cache(maxsize=100)(_digests_vouched_in)
    for event in _in_order():
        if event.position != (last.position or 0) + 1:
            found.faults.append(f"The entries that were sealed just before entry {event.pk} are missing.")
        elif event.seal != seals.seal_of(event, after=last.seal):
            found.faults.append(f"Entry {event.pk} does not fit its seal.")
        expected = vouched_in(event.reworded_in_id).get(str(event.pk)) if event.reworded_in_id else event.words_digest
        if seals.digest_of_words(event) != expected:
            found.faults.append(f"The words of entry {event.pk} were changed.")
        found.entries += 1
        found.reworded += event.reworded_in_id is not None
        unmet, last = "" if event.seal == unmet else unmet, event
    if unmet:
        found.faults.append(f"No entry has the seal {unmet}, so the history was cut short or sealed anew.")
    found.last_seal = last.seal
    return found


def _in_order() -> Iterator[Event]:
    """A page at a time, so that no read stays open for long."""
    sealed = Event.objects.filter(position__isnull=False).order_by("position")
    page = list(sealed[:_PAGE])
    while page:
        yield from page
        page = list(sealed.filter(position__gt=page[-1].position)[:_PAGE])


def _digests_vouched_in(pk: int) -> dict[str, str]:
    voucher = Event.objects.filter(pk=pk, action=seals.REWORDED, reworded_in=None).first()
    return voucher.data if voucher and isinstance(voucher.data, dict) else {}
