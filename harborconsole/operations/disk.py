"""Whether the disk is full."""

import errno
import shutil
import sqlite3

from django.conf import settings

# Less than this, and the next upload or the database's log may not fit.
LEAST_FREE_BYTES = 32 * 2**20
_POSTGRES_DISK_FULL = "53100"


def is_nearly_full() -> bool:
    folders = (folder for folder in (settings.DATA_DIR, settings.MEDIA_ROOT) if folder.exists())
    return any(shutil.disk_usage(folder).free < LEAST_FREE_BYTES for folder in folders)


def was_full(error: BaseException | None) -> bool:
    """Whether that is the error's cause, as the system, SQLite or PostgreSQL reports it."""
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == _POSTGRES_DISK_FULL
        or was_full(error.__cause__)
    )
