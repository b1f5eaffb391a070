"""Back up and restore the database and the files, as one zip archive.

The database is copied first, as one snapshot. A file is written before the row that names it and is never changed,
so every file that the snapshot names is still there when the files are copied.
"""

import os
import shutil
import sqlite3
import subprocess
import zipfile
from collections.abc import Iterator
from contextlib import closing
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


def _database_member() -> str:
    return f"database.{connection.vendor}"


def back_up(target: Path) -> int:
    """Returns the number of files."""
    if target.exists():
        raise BackupError(f"{target} exists already.")
    with TemporaryDirectory(dir=target.parent) as scratch:
        snapshot, unfinished = Path(scratch, "database"), Path(scratch, "archive")
        _dump(snapshot)
        names, missing = sorted(set(_named_files())), []
        unfinished.touch(mode=0o600)
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(snapshot, _database_member())
            for name in names:
                try:
                    with default_storage.open(name) as source, archive.open(_FILES + name, "w") as member:
                        shutil.copyfileobj(source, member)
                except FileNotFoundError:
                    missing.append(name)
        unfinished.replace(target)
    if missing:
        raise BackupError(
            f"{target} was written, but the file store lacks {len(missing):,} of its files, such as {missing[0]}."
        )
    return len(names)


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
