"""Word search in one column: an FTS5 table on SQLite, a GIN index on PostgreSQL. Accents make no difference."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import connection
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from harborconsole.core.batches import let_others_write

_WORD = re.compile(r"[^\W_]+")
# Python and PostgreSQL both read this pattern.
_ACCENTS = r"[\u0300-\u036f]"
_MOST_WORDS = 12
_PAGES_MERGED_AT_ONCE = 200


@dataclass(frozen=True)
class FullTextIndex:
    """`table`, `column` and `where` are constants of the code. What a person types is only ever a parameter."""

    table: str
    column: str
    by_prefix: bool = False
    # The rows that it holds.
    where: str = "TRUE"

    @property
    def _vector(self) -> str:
        unaccented = f"regexp_replace(normalize({self.column}, NFD), '{_ACCENTS}', '', 'g')"
        return f"to_tsvector('simple', regexp_replace({unaccented}, '[[:punct:]]', ' ', 'g'))"

    def create(self, _apps: object, editor: BaseDatabaseSchemaEditor) -> None:
        """From the rows that are stored, and in place of any earlier one."""
        name = f"{self.table}_words"
        if editor.connection.vendor != "sqlite":
            editor.execute(f"DROP INDEX IF EXISTS {name}")
            editor.execute(f"CREATE INDEX {name} ON {self.table} USING gin ({self._vector}) WHERE {self.where}")
            return
        editor.execute(f"DROP TABLE IF EXISTS {name}")
        editor.execute(f"CREATE VIRTUAL TABLE {name} USING fts5(text)")
        with editor.connection.cursor() as stored:
            stored.execute(f"SELECT id, {self.column} FROM {self.table} WHERE {self.where}")
            while rows := stored.fetchmany(5000):
                self.add(rows)

    def add(self, rows: Iterable[tuple[int, str]]) -> None:
        """Called by the code that writes the rows. Django drops triggers when it alters a SQLite table."""
        if connection.vendor == "sqlite" and (texts := [(pk, _unaccented(text)) for pk, text in rows]):
            with connection.cursor() as cursor:
                cursor.executemany(f"INSERT OR REPLACE INTO {self.table}_words (rowid, text) VALUES (%s, %s)", texts)

    def remove(self, ids: Iterable[int]) -> None:
        """Called by the code that deletes the rows."""
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                cursor.executemany(f"DELETE FROM {self.table}_words WHERE rowid = %s", [(pk,) for pk in ids])

    def compact(self) -> None:
        """FTS5 keeps a removed row's words until its segments are merged. This merges them all, a little at a time."""
        if connection.vendor != "sqlite":
            return
        # A negative number of pages starts such a merge, and a positive one goes on with it.
        has_more = self._merge(-_PAGES_MERGED_AT_ONCE)
        while has_more:
            let_others_write()
            has_more = self._merge(_PAGES_MERGED_AT_ONCE)

    def _merge(self, pages: int) -> bool:
        """Whether there was work to do. The command itself counts as one change."""
        name = f"{self.table}_words"
        with connection.cursor() as cursor:
            before = connection.connection.total_changes
            cursor.execute(f"INSERT INTO {name} ({name}, rank) VALUES ('merge', %s)", [pages])
            return bool(connection.connection.total_changes - before > 1)

    def newest(self, typed: str, limit: int) -> list[int]:
        """The ids of the newest rows that hold every word."""
        words = _WORD.findall(_unaccented(typed))[:_MOST_WORDS]
        if not words:
            return []
        if connection.vendor == "sqlite":
            sql = f"SELECT rowid FROM {self.table}_words WHERE text MATCH %s ORDER BY rowid DESC LIMIT %s"
            query = " ".join(f'"{word}"{"*" * self.by_prefix}' for word in words)
        else:
            sql = (
                f"SELECT id FROM {self.table} WHERE {self.where} AND {self._vector} @@ to_tsquery('simple', %s) "
                "ORDER BY id DESC LIMIT %s"
            )
            query = " & ".join(f"{word}{':*' * self.by_prefix}" for word in words)
        with connection.cursor() as cursor:
            cursor.execute(sql, [query, limit])
            return [row[0] for row in cursor.fetchall()]


def _unaccented(text: str) -> str:
    return re.sub(_ACCENTS, "", unicodedata.normalize("NFD", text))
