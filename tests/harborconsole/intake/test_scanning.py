import socket
from datetime import timedelta

import pytest
from django.utils import timezone

from harborconsole.audit.models import Event
from harborconsole.intake import scanning
from harborconsole.intake.models import Upload
from harborconsole.reviews.models import Item
from tests.support.api import ACCOUNT, scan, signed_in
from tests.support.files import JPEG, encrypted_pdf, scanned_pdf
from tests.support.servers import VIRUS, Clamd
from tests.support.site import eventually


def later():
    return timezone.now() + timedelta(minutes=2)


def states():
    return list(Upload.objects.values_list("state", flat=True))


@pytest.fixture
def clamd(settings):
    with Clamd(stream_limit="1M", file_limit="100K") as daemon:
        settings.SCANNER, settings.CLAMD_ADDRESS = "clamd", daemon.address
        yield daemon


def test_clamd_clears_one_file_and_condemns_another(api, clamd):
    api.upload()
    api.upload(content=JPEG + VIRUS)
    assert api.queue("scanning_attachments")["count"] == 2
    scan()

    assert states() == ["received", "failed"]
    assert (Upload.objects.last().reason, api.queue("scanning_attachments")["count"]) == (scanning.INFECTED, 0)


@pytest.mark.parametrize(
    ("content", "reason", "answer"),
    [
        (scanned_pdf(pages=8), scanning.TOO_MUCH_TO_SCAN, "Heuristics.Limits.Exceeded"),
        (encrypted_pdf("secret"), scanning.ENCRYPTED, "Heuristics.Encrypted.PDF"),
    ],
    ids=["too much", "password"],
)
def test_a_file_that_clamd_cannot_look_into_is_neither_infected_nor_clean(api, clamd, content, reason, answer):
    api.upload(content=content)
    scan()

    assert (states(), Upload.objects.get().reason) == (["failed"], reason)
    assert answer in Event.objects.get(action="file.scanned").note


def test_clamd_clears_a_pdf_that_only_forbids_editing(api, clamd):
    api.upload(content=encrypted_pdf(""))
    scan()

    assert states() == ["received"]


def test_a_scanner_that_is_down_leaves_the_file_processing_and_is_tried_again(api, clamd):
    api.upload()
    clamd.stop()
    scan()
    assert states() == ["processing"]

    clamd.start()
    scanning.scan_due(later)
    assert states() == ["received"]


def test_a_file_past_clamds_stream_limit_is_never_clean(api, clamd):
    api.upload(content=JPEG.ljust(5_000_000))
    scan()

    assert states() == ["processing"]
    assert "ClamAV" in Upload.objects.get().scan_error


def test_a_scanner_that_never_answers_leaves_the_file_processing(api, settings):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.SCANNER, settings.CLAMD_ADDRESS, settings.CLAMD_TIMEOUT = (
            "clamd",
            f"127.0.0.1:{silent.getsockname()[1]}",
            0.1,
        )
        api.upload()
        scan()

    assert (states(), Upload.objects.get().scan_error) == (["processing"], "ClamAV did not answer (TimeoutError)")


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (["clean", "clean", "failed"], ["received"] * 3),
        (["infected", "clean"], ["failed"] * 2),
        (["failed", "clean"], ["failed"] * 2),
        (["clean", "infected", "clean"], ["received", "failed", "failed"]),
    ],
)
def test_a_late_or_repeated_result_never_makes_a_file_clean(api, settings, results, expected):
    settings.SCANNER = "external"
    file_id = api.upload().json()["file_id"]
    scan()

    assert states() == ["processing"]
    assert [api.ok(f"/files/{file_id}/scan", {"result": result})["state"] for result in results] == expected


def test_the_scan_route_cannot_clear_a_file_that_waits_for_another_scanner(api):
    assert api.post(f"/files/{api.upload().json()['file_id']}/scan", {"result": "clean"}).status_code == 409


def test_a_stuck_scan_is_marked_and_can_be_scanned_again_or_left_out(api, settings, operator):
    settings.SCANNER, client = "external", signed_in(operator)
    api.upload(), api.upload("b.jpg"), scan()
    first, second = Item.objects.order_by("pk")
    assert "Stuck" not in client.get("/queues/scanning_attachments/").text
    Item.objects.update(opened_at=timezone.now() - timedelta(minutes=16))
    assert client.get("/queues/scanning_attachments/").text.count("Stuck") == 2

    settings.SCANNER = "builtin"
    assert api.post(f"/reviews/{first.pk}/resolve", {"outcome": "no_action", "reason": "x"}).status_code == 409
    client.post(f"/items/{first.pk}/scan_again/", {"version": 1})
    client.post(f"/items/{second.pk}/leave_out/", {"version": 1, "reason": "A duplicate"})
    scan()
    assert list(Upload.objects.values_list("state", "left_out")) == [("received", False), ("processing", True)]
    assert api.queue("scanning_attachments")["count"] == 0


def test_a_worker_that_is_killed_in_mid_scan_loses_nothing(demo):
    demo.stop()
    with socket.create_server(("127.0.0.1", 0)) as silent, Clamd() as daemon, demo.api() as api:
        demo.env |= {
            "HARBOR_SCANNER": "clamd",
            "HARBOR_CLAMD_ADDRESS": f"127.0.0.1:{silent.getsockname()[1]}",
            "HARBOR_CLAMD_TIMEOUT": "3",
        }
        demo.start_web(workers=1)
        worker = demo.start_worker()
        sent = api.post(
            "/conversations/k/uploads",
            data={"account": ACCOUNT, "satisfies": "damage_photos"},
            files={"file": ("a.jpg", JPEG)},
        )
        silent.settimeout(60)
        with silent.accept()[0]:
            demo.kill(worker)
        url = f"/files/{sent.json()['file_id']}"
        assert api.get(url).json()["state"] == "processing"

        demo.env["HARBOR_CLAMD_ADDRESS"] = daemon.address
        demo.start_worker()
        assert eventually(lambda: api.get(url).json()["state"] == "received")
