"""Run writes to see what they would do, and keep none of them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import Model

_CREATE_TABLE = re.compile("^CREATE (?:VIRTUAL )?TABLE ")
# A temporary table cannot refer to a real one. Django has these checked only at a commit, which never comes.
_FOREIGN_KEY = re.compile(r' REFERENCES "\w+" \("\w+"\) DEFERRABLE INITIALLY DEFERRED')


@contextmanager
def rehearsal(*, copied: Iterable[type[Model]], emptied: Iterable[type[Model]]) -> Iterator[None]:
    """PostgreSQL locks only the rows that are written, so there this is a transaction that is rolled back.

    SQLite has one write lock. But it looks for a table among the connection's temporary ones first, and writing to
    those takes no lock. So each of these models gets a stand-in, with or without its rows.
    """
    is_sqlite = connection.vendor == "sqlite"
    with _deferred() if is_sqlite else transaction.atomic():
        if is_sqlite:
            _stand_in(copied, with_rows=True)
            _stand_in(emptied, with_rows=False)
        yield
        transaction.set_rollback(True)


@contextmanager
def _deferred() -> Iterator[None]:
    """A transaction that takes the write lock only if it writes."""
    connection.ensure_connection()
    sqlite: Any = connection
    mode, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
    try:
        with transaction.atomic():
            yield
    finally:
        sqlite.transaction_mode = mode


def _stand_in(models: Iterable[type[Model]], *, with_rows: bool) -> None:
    with connection.cursor() as cursor:
        for table in (model._meta.db_table for model in models):
            cursor.execute(
                "SELECT sql FROM main.sqlite_master WHERE tbl_name IN (%s, %s) AND sql NOT NULL ORDER BY type DESC",
                [table, f"{table}_words"],
            )
            # An index goes wherever its table is found.
            for (sql,) in cursor.fetchall():
                cursor.execute(_CREATE_TABLE.sub(r"\g<0>temp.", _FOREIGN_KEY.sub("", sql)))
            if with_rows:
                cursor.execute(f"INSERT INTO temp.{table} SELECT * FROM main.{table}")  # noqa: S608 - a model's name
