import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.model import scripted_model
from tests.support.site import Site

# The agent frameworks report to their makers unless they are told not to.
os.environ |= {"OPENAI_AGENTS_DISABLE_TRACING": "1", "LANGSMITH_TRACING": "false", "OTEL_SDK_DISABLED": "true"}

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def site(tmp_path):
    """An empty installation, run as real processes."""
    with Site(tmp_path / "data") as site:
        yield site


@pytest.fixture(scope="session")
def model():
    with scripted_model() as model:
        yield model


@pytest.fixture(scope="session")
def demo_backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seeded")
    with Site(folder / "data") as site:
        site.start_demo()
        site.manage("backup", folder / "demo.zip")
    return folder / "demo.zip"


@pytest.fixture
def demo(site, demo_backup):
    """The running demo, freshly seeded."""
    site.manage("restore", demo_backup)
    site.start_demo()
    return site
