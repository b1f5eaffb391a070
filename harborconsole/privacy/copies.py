"""Erase a customer from what is not theirs alone: cases, imported files, and what staff wrote elsewhere.

This comes first in an erasure, while their words and numbers are still there to recognise them by.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TypeVar
from urllib.parse import unquote_plus

from django.db import transaction
from django.db.models import Q

from harborconsole.audit import history, seals
from harborconsole.audit.models import Event
from harborconsole.core.batches import chunks, let_others_write
from harborconsole.imports.models import Import
from harborconsole.operations.models import SentForm, StoredAnswer
from harborconsole.privacy import holds
from harborconsole.privacy.belongings import Belongings, numbers_of
from harborconsole.privacy.import_files import forget_import, may_hold, remembered_imports
from harborconsole.privacy.models import Hold
from harborconsole.privacy.removal import AT_ONCE
from harborconsole.privacy.rows import history_keys_of
from harborconsole.privacy.traces import Traces
from harborconsole.records.models import Account
from harborconsole.reviews.models import Batch, Delivery
from harborconsole.studio.models import Case, Replay

T = TypeVar("T")

CASE_ERASED = "case.erased"
WHY = "Erased a customer"


@dataclass(frozen=True)
class Copies:
    """`things` are the customer's belongings that no hold covers."""

    number: str
    things: Belongings
    _known_holds: set[Hold] = field(default_factory=lambda: set(holds.in_force()))

    @cached_property
    def traces(self) -> Traces:
        return Traces.of_customer(self.number, self.things)

    @cached_property
    def _held(self) -> Traces:
        return Traces(holds.held_numbers())

    @cached_property
    def _held_accounts(self) -> set[str]:
        return set(holds.in_force().filter(kind=Hold.Kind.ACCOUNT).values_list("number", flat=True))

    @cached_property
    def _accounts(self) -> set[str]:
        sandboxes = Account.objects.filter(pk__in=self.things.accounts).values_list("number", flat=True)
        return {self.number, *sandboxes} - {""}

    def cases(self) -> tuple[list[Case], list[Case]]:
        """Those that go, and those that a hold keeps."""
        theirs = [case for case in Case.objects.iterator() if self._is_theirs(case.account, case.as_json)]
        kept = [case for case in theirs if self._is_held(case.account, case.as_json)]
        return [case for case in theirs if case not in kept], kept

    def imports(self) -> tuple[list[Import], list[Import]]:
        """As `cases`. It reads every stored file, so no preview asks."""
        theirs = [job for job in remembered_imports() if may_hold(job, self.traces)]
        kept = [job for job in theirs if may_hold(job, self._held)]
        return [job for job in theirs if job not in kept], kept

    def _is_theirs(self, account: str, case: object) -> bool:
        return account in self._accounts or self.traces.are_in(case)

    def _is_held(self, account: str, case: object) -> bool:
        return account in self._held_accounts or self._held.are_in(case)

    def erase(self, imports: list[Import], *, by: object, now: datetime) -> None:
        self._each(self.cases()[0] + self._deleted_cases(), lambda cases: _erase_cases(cases, by=by, now=now))
        self._each(imports, lambda jobs: _erase_imports(jobs, by=by, now=now))
        released = Hold.objects.exclude(released_at=None).filter(number__in={self.number, *numbers_of(self.things)})
        self._each(released, lambda old: _erase_holds(old, by=by, now=now))
        self._each(self._entries_that_name_them(), lambda events: self._strike_from_history(events, by=by, now=now))
        self._each(self._stored_answers(), lambda ids: StoredAnswer.objects.filter(pk__in=ids).delete())
        self._each(self._sent_forms(), lambda ids: SentForm.objects.filter(pk__in=ids).update(led_to="/"))
        self._each(self._deliveries(), lambda ids: Delivery.objects.filter(pk__in=ids).delete())
        self._each(Batch.objects.filter(self.traces.perhaps_in(["note", "query"])), self._strike_from_batches)

    def _each(self, found: Iterable[T], erase: Callable[[list[T]], object]) -> None:
        """Finding them is slow, and is over before the first transaction."""
        for some in chunks(list(found), AT_ONCE):
            with transaction.atomic():
                holds.lock(self._known_holds)
                erase(some)
            let_others_write()

    def _deleted_cases(self) -> list[Case]:
        """The history keeps a case that a designer deletes."""
        kept = [
            (event.subject.partition(":")[2], event.data.get("account", ""), event.data["case"])
            for event in Event.objects.filter(action="case.deleted", data__has_key="case")
        ]
        return [Case(pk=int(pk)) for pk, *case in kept if self._is_theirs(*case) and not self._is_held(*case)]

    def _entries_that_name_them(self) -> list[int]:
        """Other than those of their own things, which go with the things, and those that say they were erased."""
        spared = history_keys_of(self.things | holds.held()) | set(map(history.key_of, holds.in_force()))
        naming = Event.objects.filter(self.traces.perhaps_in(["summary", "note"]))
        found = naming.exclude(action__startswith="erasure.").values_list("pk", "subject")
        return [pk for pk, subject in found if subject not in spared]

    def _strike_from_history(self, ids: list[int], *, by: object, now: datetime) -> None:
        events = Event.objects.filter(pk__in=ids)
        naming = [event for event in events if self.traces.are_in([event.summary, event.note])]
        for event in naming:
            event.summary, event.note = self.traces.struck_from(event.summary), self.traces.struck_from(event.note)
        seals.reword(naming, why=WHY, by=by, now=now)

    def _strike_from_batches(self, batches: list[Batch]) -> None:
        for batch in batches:
            batch.note = self.traces.struck_from(batch.note)
            batch.query = "" if self.traces.are_named_in(unquote_plus(batch.query)) else batch.query
            batch.save(update_fields=["note", "query"])

    def _stored_answers(self) -> Iterable[int]:
        """The others say what they are about, and go with that."""
        answers = StoredAnswer.objects.filter(about="").values_list("pk", "idempotency_key", "body")
        return (pk for pk, key, body in answers.iterator() if self.traces.are_in([key, json.loads(body or "null")]))

    def _sent_forms(self) -> Iterable[int]:
        """A query string holds whatever was typed into a filter."""
        forms = SentForm.objects.values_list("pk", "led_to")
        return (pk for pk, url in forms.iterator() if "?" in url or self.traces.are_named_in(unquote_plus(url)))

    def _deliveries(self) -> Iterable[int]:
        """Of decisions, which have no item, and of other customers' items."""
        fields = [f"payload__data__{name}" for name in ("account", "claim_number", "note")]
        naming = Delivery.objects.filter(Q(payload__data__account=self.number) | self.traces.perhaps_in(fields))
        spared = self.things.items | holds.held().items
        return (
            delivery.pk
            for delivery in naming.iterator()
            if delivery.item_id not in spared
            and self._is_theirs(delivery.payload["data"].get("account", ""), delivery.payload)
            and not self._held.are_in(delivery.payload)
        )


def _erase_cases(cases: list[Case], *, by: object, now: datetime) -> None:
    ids = {case.pk for case in cases}
    for replay in Replay.objects.exclude(case_failures=[]):
        if erased := [failure for failure in replay.case_failures if failure.get("id") in ids]:
            for failure in erased:
                failure.update(name="An erased case", reply="", why="Its customer was erased.")
            replay.save(update_fields=["case_failures"])
    history.erase(map(history.key_of, cases), why=WHY, by=by, now=now)
    for case in cases:
        history.record(CASE_ERASED, "Erased with its customer", subject=case, by=by, at=now)
    Case.objects.filter(pk__in=ids).delete()


def _erase_imports(jobs: list[Import], *, by: object, now: datetime) -> None:
    for job in jobs:
        forget_import(job, why="The file was deleted, since a customer who may be in it was erased.")
    history.erase(map(history.key_of, jobs), why=WHY, by=by, now=now)


def _erase_holds(released: list[Hold], *, by: object, now: datetime) -> None:
    history.erase(map(history.key_of, released), why=WHY, by=by, now=now)
    Hold.objects.filter(pk__in=[hold.pk for hold in released]).delete()
