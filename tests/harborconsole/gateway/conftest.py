import pytest
from starlette.testclient import TestClient

from harborconsole import protocols
from tests.support.api import Api


@pytest.fixture
def gateway(transactional_db, settings, model):
    """The gateway's routes in this process, with a database that their threads can see."""
    settings.MODEL_URL, settings.MODEL_KEY = model.url, "the-models-key"
    with TestClient(protocols.application, headers={"Authorization": f"Bearer {Api().secret}"}) as client:
        yield client
