"""Back up and restore the database and the files, as one zip archive.

The database is copied first, as one snapshot. A file is written before the row that names it, and is deleted after it.
So a file that is missing, and that no row names any longer, was erased or expired while the backup ran.
"""

import os
import shutil
import sqlite3
import subprocess
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import FileField

_FILES = "files/"


class BackupError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Backup:
    files: int
    vanished: int


def _database_member() -> str:
    return f"database.{connection.vendor}"


def back_up(target: Path) -> Backup:
    """The archive gets its name only once it is whole."""
    if target.exists():
        raise BackupError(f"{target} exists already.")
    try:
        with TemporaryDirectory(dir=target.parent) as scratch:
            names, missing = _write(unfinished := Path(scratch, "archive"))
            unfinished.replace(target)
    except (OSError, sqlite3.Error, BackupError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error).rstrip(".")
        raise BackupError(f"No backup was written to {target}: {cause}. {_room_in(target.parent)}".strip()) from error
    if lost := sorted(missing & set(_named_files())) if missing else []:
        raise BackupError(
            f"{target} was written, but the file store lacks {len(lost):,} of its files, such as {lost[0]}."
        )
    return Backup(files=len(names - missing), vanished=len(missing))


def _write(unfinished: Path) -> tuple[set[str], set[str]]:
    """The files that rows name, and those of them that were not there."""
    _dump(snapshot := unfinished.with_name("database"))
    names, missing = set(_named_files()), set()
    unfinished.touch(mode=0o600)
    with unfinished.open("wb") as written:
        with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(snapshot, _database_member())
            for name in sorted(names):
                if (content := _content_of(name)) is None:
                    missing.add(name)
                else:
                    archive.writestr(_FILES + name, content)
        # Some file systems say that they are full only now.
        written.flush()
        os.fsync(written.fileno())
    return names, missing


def _content_of(name: str) -> bytes | None:
    try:
        with default_storage.open(name) as stored:
            return bytes(stored.read())
    except FileNotFoundError:
        return None
    except Exception as error:  # A bucket has errors of its own, also for a file that goes after it was opened.
        if isinstance(error, OSError) or default_storage.exists(name):
            raise BackupError(f"the file store could not give {name} ({error})") from error
        return None


def _room_in(folder: Path) -> str:
    if not folder.is_dir():
        return ""
    free = shutil.disk_usage(folder).free // 2**20
    return f"Its disk has {free:,} MB free, and needs room for the archive and for a copy of the database."


def restore(source: Path) -> int:
    """Into an empty database only, so that a restore can never destroy anything."""
    if connection.introspection.table_names():
        raise BackupError("The database is not empty. Restore into a new data folder or a new database.")
    with zipfile.ZipFile(source) as archive, TemporaryDirectory() as scratch:
        if _database_member() not in archive.namelist():
            raise BackupError(f"{source} holds no backup of a {connection.display_name} database.")
        if damaged := archive.testzip():
            raise BackupError(f"{source} is damaged at {damaged}.")
        names = [member.removeprefix(_FILES) for member in archive.namelist() if member.startswith(_FILES)]
        for name in names:
            _restore_file(name, archive.read(_FILES + name))
        _load(Path(archive.extract(_database_member(), scratch)))
    return len(names)


def _restore_file(name: str, content: bytes) -> None:
    if not default_storage.exists(name):
        default_storage.save(name, ContentFile(content))
        return
    with default_storage.open(name) as stored:
        if stored.read() != content:
            raise BackupError(f"The file store holds another file as {name}. Restore into a new folder or bucket.")


def _named_files() -> Iterator[str]:
    """The files that rows name. A bucket may hold other applications' too."""
    # A backup is also taken before `migrate`, when a newer model has no table yet.
    tables = connection.introspection.table_names()
    for model in apps.get_models():
        for field in model._meta.fields:
            if isinstance(field, FileField) and model._meta.db_table in tables:
                yield from filter(None, model._base_manager.values_list(field.name, flat=True).iterator())


def _dump(snapshot: Path) -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(snapshot)) as copy:
            connection.connection.backup(copy)
    else:
        _run_postgres_tool("pg_dump", "--format=custom", "--file", str(snapshot))


def _load(snapshot: Path) -> None:
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(snapshot)) as copy:
            copy.backup(connection.connection)
    else:
        _run_postgres_tool("pg_restore", "--no-owner", "--no-privileges", "--single-transaction", str(snapshot))


def _run_postgres_tool(tool: str, *arguments: str) -> None:
    """It connects as the console does, with every option of DATABASE_URL."""
    from psycopg import conninfo, pq  # Only the extra `postgres` installs it.

    libpq_takes = {option.keyword.decode() for option in pq.Conninfo.get_defaults()}
    options = {name: value for name, value in connection.get_connection_params().items() if name in libpq_takes}
    # Anyone on the machine can read a command's arguments.
    secret = {"PGPASSWORD": str(options.pop("password"))} if "password" in options else {}
    role = connection.settings_dict["OPTIONS"].get("assume_role")
    try:
        subprocess.run(  # noqa: S603
            [tool, "--dbname", conninfo.make_conninfo(**options), *(["--role", role] if role else []), *arguments],
            env=os.environ | secret,
            check=True,
            capture_output=True,
            text=True,
        )
    except FileNotFoundError as error:
        raise BackupError(f"{tool} is not installed. It comes with PostgreSQL's client tools.") from error
    except subprocess.CalledProcessError as error:
        raise BackupError(f"{tool} failed: {error.stderr.strip()}") from error
