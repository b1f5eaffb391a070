import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from harborconsole.studio.models import Case
from tests.support.api import PROMISE, signed_in

CASE = {
    "id": "Two replies",
    "now": "2026-10-14T12:00:00+00:00",
    "expected": ["allow", "allow"],
    "messages": [{"role": "assistant", "content": PROMISE}, {"role": "assistant", "content": "Goodbye."}],
}


@pytest.fixture
def client(designer):
    return signed_in(designer)


def imported(client, *cases):
    file = SimpleUploadedFile("cases.jsonl", "\n".join(map(json.dumps, cases)).encode())
    return client.post("/studio/cases/", {"file": file}, follow=True).text


def test_a_file_with_one_id_twice_is_refused_and_names_both(client):
    assert "Cases 1 and 3 have the same id" in imported(client, CASE, CASE | {"id": "Other"}, CASE)
    assert not Case.objects.exists()


@pytest.mark.parametrize("now", ["0001-01-01T00:00:00+00:00", "0001-01-01T00:00:00+05:00", "9999-12-31T23:00:00-05:00"])
def test_a_time_at_the_edge_of_the_calendar_is_refused(client, now):
    assert "Case 1: `now` must be between the years" in imported(client, CASE | {"now": now})


def test_a_case_is_shown_and_opened_at_the_reply_that_fails(client):
    page = imported(client, CASE)
    link = f"/studio/preview/?case={Case.objects.get().pk}&place=0"

    assert (PROMISE in page, "Goodbye." in page) == (True, False)
    assert link.replace("&", "&amp;") in page
    assert client.get(link).context["reply"] == PROMISE


def test_delete_asks_first_and_may_be_pressed_twice(client):
    page, url = imported(client, CASE), f"/studio/cases/{Case.objects.get().pk}/delete/"

    assert f'href="{url}"' in page
    assert "Delete the case “Two replies”?" in client.get(url).text
    assert Case.objects.exists()
    client.post(url)
    assert "already been deleted" in client.post(url, follow=True).text
