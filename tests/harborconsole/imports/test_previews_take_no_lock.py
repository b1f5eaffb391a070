import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from harborconsole.imports.kinds import SHEETS
from tests.support.imports import run
from tests.support.stored import all_stored_text


def example(kind, **changes):
    row = SHEETS[kind].example | changes
    return "\n".join(",".join(f'"{cell}"' for cell in line) for line in (row, row.values()))


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has no single write lock")
@pytest.mark.django_db(transaction=True)
def test_every_kind_is_previewed_while_another_writer_holds_the_lock():
    files = [(kind, example(kind)) for kind in SHEETS]
    files += [("billing", example("billing", state="failed")), ("policies", example("policies", state="lapsed"))]
    for kind, content in files:
        before = all_stored_text()
        with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
            other.execute("BEGIN IMMEDIATE")
            previewed = run(content, kind, apply=False)

        assert all_stored_text() == before
        assert (previewed.problems, previewed.added) == ([], 1)
        assert run(content, kind) == previewed
