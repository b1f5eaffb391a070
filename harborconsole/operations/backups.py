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

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection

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
        names = list(_stored_files(""))
        unfinished.touch(mode=0o600)
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(snapshot, _database_member())
            for name in names:
                with default_storage.open(name) as source, archive.open(_FILES + name, "w") as member:
                    shutil.copyfileobj(source, member)
        unfinished.replace(target)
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
            if not default_storage.exists(name):
                with archive.open(_FILES + name) as member:
                    default_storage.save(name, File(member))
        _load(Path(archive.extract(_database_member(), scratch)))
    return len(names)


def _stored_files(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:  # Nothing has been uploaded yet.
        return
    yield from (folder + name for name in files)
    for name in folders:
        yield from _stored_files(f"{folder}{name}/")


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
    database = connection.settings_dict
    login = {f"PG{name}": str(database[name]) for name in ("HOST", "PORT", "USER", "PASSWORD") if database[name]}
    try:
        subprocess.run(  # noqa: S603
            [tool, "--dbname", database["NAME"], *arguments],
            env=os.environ | login,
            check=True,
            capture_output=True,
            text=True,
        )
    except FileNotFoundError as error:
        raise BackupError(f"{tool} is not installed. It comes with PostgreSQL's client tools.") from error
    except subprocess.CalledProcessError as error:
        raise BackupError(f"{tool} failed: {error.stderr.strip()}") from error
