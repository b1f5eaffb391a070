"""The examples in the README and the docs run as they are printed."""

import asyncio
import json
import os
import re
import runpy
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.utils.text import slugify
from pydantic import BaseModel, ConfigDict

from tests.support.receipts import decided
from tests.support.site import ROOT, Site

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block of code, and the block of output that follows it.
EXAMPLE = re.compile(r"```(python|sh)\n((?:(?!```).)*)```\n\n```(text|json)\n(.*?)```", re.DOTALL)
EXAMPLES = [(page.name, *found) for page in PAGES for found in EXAMPLE.findall(page.read_text(encoding="utf-8"))]


@pytest.fixture(scope="module")
def console(tmp_path_factory, demo_backup, model):
    model.will("Your shed is covered.")
    with Site(tmp_path_factory.mktemp("docs") / "data", HARBOR_MODEL_URL=model.url) as site:
        site.manage("restore", demo_backup)
        site.start_demo()
        yield site


def run(language, code, console):
    program = [sys.executable, "-c"] if language == "python" else ["sh", "-ec"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        [*program, code.replace("http://127.0.0.1:8000", console.url)],
        env=console.env | {"HARBOR_URL": console.url, "HARBOR_API_KEY": console.key, "PATH": path},
        cwd=console.folder.parent,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout


@pytest.mark.parametrize(("page", "language", "code", "kind", "shown"), EXAMPLES, ids=[one[0] for one in EXAMPLES])
def test_an_example_prints_what_its_page_shows(console, page, language, code, kind, shown):
    printed = run(language, code, console)

    assert json.loads(printed) == json.loads(shown) if kind == "json" else printed == shown


def test_every_python_example_shows_its_output():
    blocks = sum(page.read_text(encoding="utf-8").count("```python") for page in PAGES)

    assert blocks == sum(language == "python" for _, language, *_ in EXAMPLES) > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in map(slugify, headings), (name, anchor)


class Payload(BaseModel):
    model_config = ConfigDict(extra="allow")
    sender_id: str = "rasa-1"


class RetryModel(Exception):  # noqa: N818
    pass


def test_the_copied_rasa_hooks_retry_replace_and_allow(console, monkeypatch):
    """Rasa's engine needs a licence key, so its decorators and payloads are stood in for."""
    copy = re.search(r"```sh\n(.*hooks\.py.*)\n```", (ROOT / "docs/integration.md").read_text(encoding="utf-8"))[1]
    run("sh", copy, console)
    points = ("incoming_message", "model_response", "outgoing_text", "tool_result")
    rasa = SimpleNamespace(RetryModel=RetryModel, **{f"modify_{point}": lambda: lambda hook: hook for point in points})
    monkeypatch.setitem(sys.modules, "rasa.mantle.hooks", rasa)
    monkeypatch.setenv("HARBOR_URL", console.url)
    monkeypatch.setenv("HARBOR_API_KEY", console.key)
    hooks = runpy.run_path(console.folder.parent / "hooks.py")
    # A busy test machine must not turn a verdict into a timeout, which has a test of its own.
    hooks["guard"]._seconds = 60

    def call(hook, **fields):
        return asyncio.run(hooks[hook](Payload(**fields)))

    call("note_message", text="Is CLM-24-0913 covered?")
    fresh = decided(observed_at=datetime.now(UTC).isoformat())
    call("note_result", tool_name="resolve_tool_confirmation", arguments={}, value=fresh, is_error=False)
    with pytest.raises(RetryModel, match="claim number or reference"):
        call("check_model_reply", text="The claim is covered.")

    assert call("check_model_reply", text=None).text is None
    assert call("check_model_reply", text="CLM-24-0913 is covered.").text == "CLM-24-0913 is covered."
    assert call("check_outgoing_text", text="CLM-24-0913 is covered.").text == "CLM-24-0913 is covered."
    assert "HC-DEC-50412" in call("check_outgoing_text", text="Your flooded cellar is covered.").text
