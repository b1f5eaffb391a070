"""Everything that the database holds, as text."""

from django.db import connection


def all_stored_text():
    with connection.cursor() as cursor:
        rows = []
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            rows += (f"{table} {row}" for row in cursor.fetchall())
    return "\n".join(rows)
