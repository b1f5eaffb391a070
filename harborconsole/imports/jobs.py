"""Imports that were started in the browser."""

from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.core.files import File
from django.db import transaction

from harborconsole.audit import history
from harborconsole.core.errors import ConflictError, TooLargeError, using_file_store
from harborconsole.core.leases import Clock, claim_due
from harborconsole.core.text import storable
from harborconsole.imports.conversations import import_conversations, read_file
from harborconsole.imports.models import Import, Kind
from harborconsole.imports.records import import_records
from harborconsole.imports.report import AmbiguousDatesError, BadFileError, Progress, Report, require_small
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require
from harborconsole.studio.versions import live_rules

_LEASE = timedelta(minutes=2)
_MOST_LINES_KEPT = 1000
_MOST_ATTEMPTS = 3


def start_import(*, kind: str, file: "File[Any]", time_zone: str, by: User, now: datetime) -> Import:
    require(by, Can.ADMINISTER)
    try:
        require_small(file.size)
    except BadFileError as error:
        raise TooLargeError("file", str(error)) from error
    job = Import(
        kind=kind, name=storable(file.name or kind)[-255:], time_zone=time_zone, by=str(by), at=now, due_at=now
    )
    with using_file_store():
        job.file.save(kind, file, save=False)
    job.save()
    return job


def choose_date_order(*, job: Import, order: str, by: User, now: datetime) -> None:
    require(by, Can.ADMINISTER)
    _move(job, Import.State.AMBIGUOUS, state=Import.State.CHECKING, date_order=order, due_at=now)


@transaction.atomic
def apply_import(*, job: Import, by: User, now: datetime) -> None:
    require(by, Can.ADMINISTER)
    _move(job, Import.State.READY, state=Import.State.APPLYING, due_at=now)
    history.record("import.applied", f"Applied the import of {job}", subject=job, by=by, at=now)


def _move(job: Import, expected: Import.State, **changes: Any) -> None:
    if not Import.objects.filter(pk=job.pk, state=expected).update(done=0, attempts=0, **changes):
        raise ConflictError("state", "This import has moved on meanwhile.")


def run_due(clock: Clock) -> None:
    for job in claim_due(Import.objects.all(), clock=clock, lease=_LEASE):
        _run(job, clock)


def _run(job: Import, clock: Clock) -> None:
    this, applying = Import.objects.filter(pk=job.pk, state=job.state), job.state == Import.State.APPLYING
    state = Import.State.DONE if applying else Import.State.READY
    try:
        report = _import(
            job, applying, clock(), lambda done, total: this.update(done=done, total=total, due_at=clock() + _LEASE)
        )
    except BadFileError as error:
        report = Report(problems=[str(error)])
        state = Import.State.AMBIGUOUS if isinstance(error, AmbiguousDatesError) else Import.State.REFUSED
    if report.problems and state != Import.State.AMBIGUOUS:
        state = Import.State.REFUSED
    problems = [storable(problem) for problem in report.problems[:_MOST_LINES_KEPT]]
    this.update(
        state=state,
        total=report.total,
        done=report.total,
        added=report.added,
        problems=problems,
        replaced=report.replaced[:_MOST_LINES_KEPT],
        sample=report.sample,
        due_at=None,
    )


def _import(job: Import, applying: bool, now: datetime, progress: Progress) -> Report:
    if job.attempts > _MOST_ATTEMPTS:
        raise BadFileError(f"The worker stopped {_MOST_ATTEMPTS} times while reading this file. Its log says why.")
    with job.file.open("rb") as stored:
        content = stored.read()
    if job.kind == Kind.CONVERSATIONS:
        return import_conversations(read_file(content), rules=live_rules(), apply=applying, now=now, progress=progress)[
            0
        ]
    by = f"{job.by}, importing {job}"
    return import_records(
        job.kind,
        content,
        order=job.date_order,
        zone=ZoneInfo(job.time_zone),
        apply=applying,
        by=by,
        now=now,
        progress=progress,
    )
