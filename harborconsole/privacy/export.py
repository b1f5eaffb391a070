"""A copy of one customer's data, as a zip archive: a JSON file for each table, and their documents."""

import json
import shutil
import zipfile
from typing import IO, Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from harborconsole.audit.models import Event
from harborconsole.core.errors import using_file_store
from harborconsole.intake.files import EXTENSIONS
from harborconsole.intake.models import Upload
from harborconsole.privacy.belongings import Belongings
from harborconsole.privacy.rows import history_keys_of, rows_of


def write_export(things: Belongings, target: IO[bytes]) -> None:
    """Only a clean file is given out. Every file is listed, with its sender's name for it."""
    events = Event.objects.filter(subject__in=history_keys_of(things))
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for rows in rows_of(things):
            _write_table(archive, rows.model._meta.label_lower, rows.values())
        _write_table(archive, "history", events.values("at", "by", "action", "subject", "summary", "note"))
        for upload in Upload.objects.filter(pk__in=things.uploads):
            if upload.can_be_opened:
                name = f"files/{upload.file_id}{EXTENSIONS[upload.content_type]}"
                with using_file_store(), upload.file.open("rb") as stored, archive.open(name, "w") as member:
                    shutil.copyfileobj(stored, member)


def _write_table(archive: zipfile.ZipFile, name: str, rows: QuerySet[Any, Any]) -> None:
    if values := list(rows.order_by("pk")):
        archive.writestr(f"{name}.json", json.dumps(values, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2))
