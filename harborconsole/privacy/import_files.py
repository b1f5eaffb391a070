"""The files that were imported, and their previews. One file holds many customers, and goes whole."""

from collections.abc import Iterator
from contextlib import suppress

from django.db.models import QuerySet

from guards import BadInputError
from guards.transcripts import json_values
from harborconsole.core.errors import using_file_store
from harborconsole.imports.archives import is_archive, unpack
from harborconsole.imports.models import Import, Kind
from harborconsole.imports.report import BadFileError
from harborconsole.imports.workbooks import is_workbook, read_workbook
from harborconsole.privacy.removal import discard
from harborconsole.privacy.traces import Traces

_ENCODINGS = ("utf-8", "cp1252", "utf-16-le", "utf-16-be")
_FORGOTTEN = "a file that is no longer stored"


def remembered_imports() -> QuerySet[Import]:
    """An import of conversations deletes its file when it ends, but keeps its name and its preview."""
    return Import.objects.exclude(file="", name=_FORGOTTEN)


def may_hold(job: Import, traces: Traces) -> bool:
    """A file that cannot be read may hold anyone."""
    if not traces:
        return False
    if traces.are_in([job.name, job.problems, job.replaced, job.notes, job.sample, job.columns, job.words]):
        return True
    try:
        return any(map(traces.are_in, _values_in(job)))
    except (BadFileError, BadInputError):
        return True


def forget_import(job: Import, *, why: str) -> None:
    """Its counts stay, and so do the records and conversations that it added. The caller holds a transaction."""
    discard([job.file.name])
    this = Import.objects.filter(pk=job.pk)
    this.exclude(state=Import.State.DONE).update(state=Import.State.REFUSED)
    this.update(
        name=_FORGOTTEN,
        file="",
        problems=[why],
        notes=[],
        replaced=[],
        sample=[],
        columns=[],
        words={},
        chosen_columns={},
        chosen_words={},
        due_at=None,
    )


def _values_in(job: Import) -> Iterator[object]:
    content = _content_of(job)
    if not content:
        return
    if job.kind == Kind.CONVERSATIONS:
        for name, member in unpack(content) if is_archive(content) else [(job.name, content)]:
            if member is None:
                raise BadFileError(f"{name} was never read.")
            yield name, json_values(member)
    elif is_workbook(content):
        yield from (cells for sheet in read_workbook(content) for _number, cells in sheet.rows)
    else:
        yield from (content.decode(encoding, errors="replace") for encoding in _ENCODINGS)


def _content_of(job: Import) -> bytes:
    if not job.file:
        return b""
    with using_file_store(), suppress(FileNotFoundError), job.file.open("rb") as stored:
        return bytes(stored.read())
    return b""
