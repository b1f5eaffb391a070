"""Imports that were started in the browser."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import PurePath
from typing import Any
from zoneinfo import ZoneInfo

from django.core.files import File
from django.db import transaction

from harborconsole.audit import history
from harborconsole.core.errors import ConflictError, RefusedError, TooLargeError, using_file_store
from harborconsole.core.leases import Clock, claim_due
from harborconsole.core.text import new_reference, storable
from harborconsole.imports.archives import holds_conversations, pack
from harborconsole.imports.conversations import import_conversations
from harborconsole.imports.models import Import, Kind
from harborconsole.imports.recordings import read_files
from harborconsole.imports.records import import_records
from harborconsole.imports.report import (
    AmbiguousDatesError,
    BadFileError,
    Progress,
    Report,
    UnmatchedColumnsError,
    require_small,
)
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require
from harborconsole.studio.versions import live_rules

_LEASE = timedelta(minutes=2)
_MOST_LINES_KEPT = 1000
_MOST_ATTEMPTS = 3


def start_import(*, kind: str, file: "File[Any]", time_zone: str, by: User, now: datetime) -> Import:
    require(by, Can.ADMINISTER)
    _require_small(file.size)
    job = Import(
        kind=kind, name=storable(file.name or kind)[-255:], time_zone=time_zone, by=str(by), at=now, due_at=now
    )
    with using_file_store():
        # A bucket cannot refuse a name that is taken in the same instant, so each file has one of its own.
        job.file.save(new_reference(kind), file, save=False)
    job.save()
    return job


def as_one_file(kind: str, files: Sequence["File[Any]"]) -> "File[Any]":
    if len(files) == 1:
        return files[0]
    if kind != Kind.CONVERSATIONS:
        raise RefusedError("file", "Choose one file. Only conversations are imported many at a time.")
    if other := next((file for file in files if not holds_conversations(PurePath(file.name or ""))), None):
        raise RefusedError("file", f"{other.name} is not named .json or .jsonl. Import it by itself.")
    _require_small(sum(file.size for file in files))
    return pack(files)


def _require_small(size: int) -> None:
    try:
        require_small(size)
    except BadFileError as error:
        raise TooLargeError("file", str(error)) from error


def choose_matches(*, job: Import, columns: dict[str, str], words: dict[str, str], by: User, now: datetime) -> None:
    require(by, Can.ADMINISTER)
    _move(
        job,
        Import.State.REFUSED if job.state == Import.State.REFUSED else Import.State.READY,
        state=Import.State.CHECKING,
        chosen_columns=job.chosen_columns | columns,
        chosen_words=job.chosen_words | words,
        due_at=now,
    )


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
        report = Report(
            problems=[str(error)], columns=error.columns if isinstance(error, UnmatchedColumnsError) else {}
        )
        state = Import.State.AMBIGUOUS if isinstance(error, AmbiguousDatesError) else Import.State.REFUSED
    if report.problems and state != Import.State.AMBIGUOUS:
        state = Import.State.REFUSED
    this.update(
        state=state,
        total=report.total,
        done=report.total,
        added=report.added,
        problems=_kept(report.problems),
        replaced=_kept(report.replaced),
        notes=_kept(report.notes),
        sample=report.sample,
        columns=[(storable(heading), column) for heading, column in report.columns.items()],
        words=report.words,
        due_at=None,
    )
    if job.kind == Kind.CONVERSATIONS and state in (Import.State.DONE, Import.State.REFUSED):
        _delete_file(job)


def _delete_file(job: Import) -> None:
    """Its conversations are stored masked, and the file itself is not."""
    with using_file_store():
        job.file.delete(save=False)
    Import.objects.filter(pk=job.pk).update(file="")


def _kept(lines: list[str]) -> list[str]:
    kept = [storable(line) for line in lines[:_MOST_LINES_KEPT]]
    if left_out := len(lines) - len(kept):
        kept.append(f"The list stops here, and there are {left_out:,} more.")
    return kept


def _import(job: Import, applying: bool, now: datetime, progress: Progress) -> Report:
    if job.attempts > _MOST_ATTEMPTS:
        raise BadFileError(f"The worker stopped {_MOST_ATTEMPTS} times while reading this file. Its log says why.")
    with job.file.open("rb") as stored:
        content = stored.read()
    if job.kind == Kind.CONVERSATIONS:
        return _import_conversations(job.name, content, applying, now, progress)
    by = f"{job.by}{history.IMPORTING}{job}"
    return import_records(
        job.kind,
        content,
        order=job.date_order,
        columns=job.chosen_columns,
        words=job.chosen_words,
        zone=ZoneInfo(job.time_zone),
        apply=applying,
        by=by,
        now=now,
        progress=progress,
    )


def _import_conversations(name: str, content: bytes, applying: bool, now: datetime, progress: Progress) -> Report:
    rules = live_rules()
    batch = read_files([(name, content)], rules.rulebook.profile)
    if batch.problems:
        return Report(problems=batch.problems, notes=batch.notes)
    report, _ = import_conversations(
        batch.recordings, accounts=batch.accounts, rules=rules, apply=applying, now=now, progress=progress
    )
    report.notes += batch.notes
    return report
