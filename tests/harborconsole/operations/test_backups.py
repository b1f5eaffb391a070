import json
import zipfile
from pathlib import Path
from threading import Event, Thread

import pytest

from tests.support.site import Site

RELEASES = sorted(Path(__file__).with_name("releases").glob("*.zip"))


def contents(site):
    """Every row that people made, and every file."""
    apps = "audit staff desk reviews records intake billing conversations studio imports".split()
    rows = json.loads(site.manage("dumpdata", *apps).stdout)
    return rows, {
        path.relative_to(site.folder): path.read_bytes()
        for path in (site.folder / "files").rglob("*")
        if path.is_file()
    }


def test_a_restored_backup_equals_its_source(demo, tmp_path):
    demo.manage("backup", tmp_path / "backup.zip")
    with Site(tmp_path / "restored") as restored:
        restored.manage("restore", tmp_path / "backup.zip")
        rows, files = contents(restored)

        assert (rows, files) == contents(demo)
        assert len(rows) > 1000
        assert len(files) > 10
        assert "not empty" in restored.manage("restore", tmp_path / "backup.zip", check=False).stderr


def test_a_backup_taken_under_traffic_is_one_consistent_moment(demo, tmp_path):
    stop, answered = Event(), []

    def talk():
        with demo.api() as api:
            while not stop.is_set() and len(answered) < 2000:
                answered.append(
                    api.post(f"/conversations/busy-{len(answered)}/turns", json={"reply": "Hello."}).status_code
                )

    talker = Thread(target=talk)
    talker.start()
    demo.manage("backup", tmp_path / "backup.zip")
    stop.set()
    talker.join()
    with Site(tmp_path / "restored") as restored:
        restored.manage("restore", tmp_path / "backup.zip")
        turns, tallied, busy = restored.ask(
            "Turn.objects.count(), sum(one.turns for one in Tally.objects.all()), "
            "Turn.objects.filter(conversation__name__startswith='busy').count()"
        ).split()

    assert set(answered) == {200}
    assert turns == tallied
    assert int(busy) > 0


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_a_data_folder_of_each_release_opens_whole(release, tmp_path):
    """Each archive is a data folder as that release left it, with the rows that it then held."""
    zipfile.ZipFile(release).extractall(tmp_path)
    with Site(tmp_path, postgres="") as site:
        site.manage("migrate")
        rows = {(row["model"], row["pk"]): row["fields"] for row in contents(site)[0]}
        for row in json.loads((tmp_path / "rows.json").read_text()):
            assert rows[row["model"], row["pk"]].items() >= row["fields"].items()
        assert site.ask("{one.file.size == one.size for one in Upload.objects.all()}") == "{True}"

        assert f"whole: {site.ask('Event.objects.count()')} entries" in site.manage("verify_history").stdout.replace(
            ",", ""
        )

        site.start_demo()
        with site.api() as api:
            asked = next(one for one in api.get("/reviews?queue=requests").json()["items"] if one["request_reference"])
            assert (asked["standing"], bool(asked["conversation"])) == ("waiting", True)
            assert api.post(f"/reviews/{asked['id']}/answer", json={"text": "Thank you for waiting."}).is_success
            assert api.get("/reviews?queue=conflicted_revisions").json()["count"] == 1
            assert api.post("/conversations/later/turns", json={"reply": "Hello."}).json()["action"] == "allow"

        site.manage("erase_account", "HC-CUST-2041", "--apply")
        site.manage("verify_history")
        left = json.dumps(
            [row for row in contents(site)[0] if not row["fields"].get("action", "").startswith("erasure")]
        )
        assert [word for word in ("HC-CUST-2041", "Castellane", "HC-HO-440120", "HC-CUST-3317") if word in left] == [
            "HC-CUST-3317"
        ]
