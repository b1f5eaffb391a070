"""Import a file in this process, directly or through the pages."""

import io
import zipfile
from datetime import UTC
from pathlib import Path

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from harborconsole.imports import jobs
from harborconsole.imports.records import import_records

_FILES = Path(__file__).parents[1] / "harborconsole/imports/files"


def sample(name):
    return (_FILES / name).read_bytes()


def _bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def run(content, kind="policies", *, apply=True, zone=UTC, **options):
    return import_records(
        kind,
        _bytes(content),
        zone=zone,
        apply=apply,
        by="tests",
        now=timezone.now(),
        progress=lambda *_: None,
        **options,
    )


def xlsx(*rows, epoch=None):
    """A cell is a value, or a value and its number format."""
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.epoch = epoch or book.epoch
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row, 1):
            value, number_format = cell if isinstance(cell, tuple) else (cell, None)
            written = book.active.cell(number, column, value)
            written.number_format = number_format or written.number_format
    book.save(content)
    return content.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in files.items():
            archive.writestr(name, part)
    return content.getvalue()


def upload(client, kind, files):
    chosen = [SimpleUploadedFile(name, _bytes(content)) for name, content in files.items()]
    return client.post("/settings/imports/", {"kind": kind, "file": chosen, "time_zone": "UTC"})


def preview(client, kind, files):
    """The import's address, once the worker has read it."""
    url = upload(client, kind, files)["Location"]
    jobs.run_due(timezone.now)
    return url


def press(client, url, **fields):
    """The import's page, once the worker has acted on that."""
    client.post(url, fields)
    jobs.run_due(timezone.now)
    return client.get(url)
