import json
import os
import subprocess
import sys

import pytest

from guards.cli import main
from tests.guards.test_formats import openai_chat, rasa
from tests.support.receipts import NOW, decided

TRUE, FALSE = "CLM-24-0913 is covered.", "There is no decision yet."


def conversation(reply, **fields):
    messages = openai_chat(decided(), reply)
    messages[2]["content"] = None
    return {"id": "c1", "now": NOW.isoformat(), "messages": messages} | fields


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *options):
        (tmp_path / "in.json").write_bytes(content if isinstance(content, bytes) else content.encode())
        return main(["check", *options, str(tmp_path / "in.json")]), *capsys.readouterr()

    return run


def test_it_prints_a_line_per_reply_and_exits_1_on_a_block(run):
    code, out, _ = run(f"{json.dumps(conversation(TRUE))}\n\n{json.dumps(conversation(FALSE, id='c2'))}\n", "--json")
    allowed, blocked = map(json.loads, out.splitlines())

    assert (code, allowed["verdict"], blocked["verdict"], blocked["conversation"], blocked["reply"]) == (
        1,
        "allow",
        "block",
        "c2",
        0,
    )
    assert blocked["findings"][0].keys() == {"rule", "quote", "start", "end", "why"}
    assert "HC-DEC-50412" in blocked["fallback"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_read(run, encoding):
    assert run(json.dumps(conversation(TRUE), indent=2).replace("\n", "\r\n").encode(encoding))[:2] == (
        0,
        "1 allowed, 0 blocked\n",
    )


def test_now_moves_the_clock(run):
    messages = json.dumps(conversation(TRUE)["messages"])

    assert [run(messages, "--now", now)[0] for now in (NOW.isoformat(), "2027-01-01T00:00:00Z")] == [0, 1]


def test_a_tracker_is_named_by_its_sender_and_keeps_its_own_times(run):
    rows = [json.loads(line) for line in run(json.dumps(rasa(decided(), TRUE)), "--json")[1].splitlines()]

    assert [(row["conversation"], row["verdict"]) for row in rows] == [("c1", "block"), ("c1", "allow")]


BAD = {
    "not valid JSON": '{"messages": [',
    "the file is empty": "",
    "nested more than 32": "[" * 100_000,
    "limit is 20,000": json.dumps(conversation("a" * 20_001)),
    "needs an offset": json.dumps(conversation(TRUE, now="2026-10-14T12:00")),
    "a conversation is an object": '{"turns": []}',
}


@pytest.mark.parametrize("cause", BAD)
def test_unreadable_input_exits_2_and_names_the_cause(run, cause):
    code, out, error = run(BAD[cause])

    assert (code, out) == (2, "")
    assert cause in error


def test_replay_computes_the_three_comparisons(capsys):
    main(["replay", "--json"])
    results = json.loads(capsys.readouterr().out)

    assert (results["decision"]["json_parser_retained"], results["decision"]["dict_only_retained"]) == (1, 0)
    assert "HC-DEC-50412" in results["decision"]["json_parser_fallback"]
    assert "HC-DEC-50412" not in results["decision"]["dict_only_fallback"]
    assert results["billing_history"] == {
        "delivery_orders": 5040,
        "retained_history_detected": 5040,
        "latest_first_missed": 3360,
    }
    assert results["billing_inference"] == {"delivery_orders": 720, "first_invoice_wrong": 360}


def test_a_missing_model_is_an_error_and_never_a_weaker_guard(tmp_path):
    environment = os.environ | {"HARBOR_MODEL_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-m", "guards", "replay"], env=environment, capture_output=True, text=True)

    assert (done.returncode, done.stdout) == (2, "")
    assert "fetch-model" in done.stderr


def test_a_profile_is_used_and_its_faults_are_named(run, tmp_path):
    messages = json.dumps([{"role": "assistant", "content": "Call us on 1-800-555-0142."}])
    profile = tmp_path / "profile.toml"
    profile.write_text('facts = ["Our number is 1-800-555-0142."]\r\n', encoding="utf-8-sig")

    assert [run(messages)[0], run(messages, "--profile", str(profile))[0]] == [1, 0]

    profile.write_text('time_zone = "Mars"')
    code, _, error = run(messages, "--profile", str(profile))
    assert code == 2
    assert "profile.toml: time_zone: “Mars” is not a time zone" in error
