"""The reader's model is the one that was meant, and calls nobody."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from guards import Evidence, check, load_model
from guards.cli import main
from guards.reading import building, model
from tests.support.receipts import NOW


@pytest.fixture
def pretrained(tmp_path, monkeypatch):
    monkeypatch.setenv("HARBOR_MODEL_DIR", str(tmp_path / "built"))
    for name in building.PRETRAINED_FILES:
        (tmp_path / name).symlink_to(building.pretrained_file(name))
    return tmp_path


def test_the_model_can_be_built_from_a_folder(pretrained):
    assert main(["fetch-model", "--from", str(pretrained)]) == 0
    assert model.installed_model().parent == pretrained / "built"


def test_a_missing_file_is_named(pretrained, capsys):
    (pretrained / "tokenizer.json").unlink()

    assert main(["fetch-model", "--from", str(pretrained)]) == 2
    assert "has no tokenizer.json" in capsys.readouterr().err


def test_other_weights_are_refused(pretrained, capsys):
    (pretrained / "model.safetensors").unlink()
    save_file({"weight": np.ones(3, np.float32)}, pretrained / "model.safetensors")

    assert main(["fetch-model", "--from", str(pretrained)]) == 2
    assert "SHA-256" in capsys.readouterr().err


def test_a_build_that_misreads_known_sentences_is_not_installed(pretrained, monkeypatch, capsys):
    recipe = shutil.copytree(model.RECIPE, pretrained / "recipe")
    adapter = load_file(recipe / "adapter.safetensors")
    save_file(adapter | {"classifier.weight": adapter["classifier.weight"] * 0}, recipe / "adapter.safetensors")
    monkeypatch.setattr(building, "RECIPE", recipe)

    assert main(["fetch-model", "--from", str(pretrained)]) == 2
    assert "misreads “Your shed is covered.”" in capsys.readouterr().err
    assert list(model.model_folder().iterdir()) == []


def test_telemetry_is_off_before_the_runtime_loads():
    program = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
import guards
guards.load_model()
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}

    assert subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True).stdout == b"1\n"


def test_words_that_were_read_before_do_not_run_the_model_again(monkeypatch):
    evidence = Evidence().heard("Where is my claim?")
    check("Let me look up claim 55-1200431 for you.", evidence, now=NOW)
    monkeypatch.setattr(load_model(), "_session", None)

    assert not check("Let me look up claim 77-9900120 for you.", evidence, now=NOW).allowed


def test_text_that_is_too_dense_to_be_english_is_blocked_unread(monkeypatch):
    random = np.random.default_rng(0)
    noise = "".join(random.choice(list("qzx1!;7"), 20_000))
    monkeypatch.setattr(load_model(), "_session", None)

    assert "language" in {finding.rule for finding in check(noise, Evidence(), now=NOW).findings}
