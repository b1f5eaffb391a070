"""Word search in one column: an FTS5 table on SQLite, a GIN index on PostgreSQL."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import connection
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 12


@dataclass(frozen=True)
class FullTextIndex:
    """`table` and `column` are constants of the code. What a person types is only ever a parameter."""

    table: str
    column: str
    by_prefix: bool = False

    @property
    def _vector(self) -> str:
        return f"to_tsvector('simple', regexp_replace({self.column}, '[[:punct:]]', ' ', 'g'))"

    def create(self, _apps: object, editor: BaseDatabaseSchemaEditor) -> None:
        if editor.connection.vendor == "sqlite":
            editor.execute(f"CREATE VIRTUAL TABLE {self.table}_words USING fts5(text)")
        else:
            editor.execute(f"CREATE INDEX {self.table}_words ON {self.table} USING gin ({self._vector})")

    def add(self, rows: Iterable[tuple[int, str]]) -> None:
        """Called by the code that writes the rows. Django drops triggers when it alters a SQLite table."""
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                cursor.executemany(
                    f"INSERT OR REPLACE INTO {self.table}_words (rowid, text) VALUES (%s, %s)", list(rows)
                )

    def newest(self, typed: str, limit: int) -> list[int]:
        """The ids of the newest rows that hold every word."""
        words = _WORD.findall(typed)[:_MOST_WORDS]
        if not words:
            return []
        if connection.vendor == "sqlite":
            sql = f"SELECT rowid FROM {self.table}_words WHERE text MATCH %s ORDER BY rowid DESC LIMIT %s"
            query = " ".join(f'"{word}"{"*" * self.by_prefix}' for word in words)
        else:
            sql = (
                f"SELECT id FROM {self.table} WHERE {self._vector} @@ to_tsquery('simple', "
                "%s) ORDER BY id DESC LIMIT %s"
            )
            query = " & ".join(f"{word}{':*' * self.by_prefix}" for word in words)
        with connection.cursor() as cursor:
            cursor.execute(sql, [query, limit])
            return [row[0] for row in cursor.fetchall()]
