from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection, transaction
from django.test import override_settings
from django.utils import timezone

from harborconsole.core.provider_settings import provider_from
from harborconsole.demo import records
from harborconsole.demo.seed import seed
from harborconsole.privacy.removal import INDEXES
from harborconsole.staff.models import Role, User
from tests.support.api import Api
from tests.support.provider import oidc_provider
from tests.support.servers import Bucket
from tests.support.site import settings_under


@pytest.fixture(autouse=True)
def _own_files_and_counters(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    cache.clear()


@pytest.fixture(autouse=True)
def _no_words_of_earlier_tests(request):
    """After a test that commits, Django empties its models' tables, and knows nothing of SQLite's search indexes."""
    marker = request.node.get_closest_marker("django_db")
    commits = "transactional_db" in request.fixturenames or (marker and marker.kwargs.get("transaction"))
    if commits and connection.vendor == "sqlite":
        request.getfixturevalue("transactional_db")
        for index in INDEXES:
            with connection.cursor() as cursor:
                cursor.execute(f"DELETE FROM {index.table}_words")
            index.compact()


@pytest.fixture
def bucket(settings, monkeypatch):
    """The file store is a local S3 server, set up by the console's own settings."""
    with Bucket() as bucket:
        settings.STORAGES = settings_under(bucket.environment, monkeypatch)["STORAGES"]
        yield bucket


@pytest.fixture(scope="session")
def _running_provider():
    with oidc_provider(console="http://testserver") as provider:
        yield provider


@pytest.fixture
def provider(_running_provider, settings):
    """Single sign-on is set up, with a real provider."""
    settings.OIDC_PROVIDER = provider_from(_running_provider.environment)
    return _running_provider


@pytest.fixture
def desk(db):
    """The demo's accounts, policies and claims, with no conversations and no billing."""
    now = timezone.now()
    start = now - timedelta(days=14)
    records.create(start)
    for days_ago in (9, 0):
        records.observe_day(now - timedelta(days=days_ago, hours=1), start=start, days_ago=days_ago)


@pytest.fixture
def api(desk):
    return Api()


def _person(name, role):
    return User.objects.create_user(name, role=role)


@pytest.fixture
def operator(db):
    return _person("olga", Role.OPERATOR)


@pytest.fixture
def colleague(db):
    return _person("colin", Role.OPERATOR)


@pytest.fixture
def designer(db):
    return _person("dana", Role.DESIGNER)


@pytest.fixture
def owner(db):
    return _person("owen", Role.OWNER)


@pytest.fixture
def auditor(db):
    return _person("audrey", Role.AUDITOR)


@pytest.fixture
def item(api):
    return api.blocked_item()


@pytest.fixture(scope="module")
def _seeded_once(django_db_setup, django_db_blocker, tmp_path_factory):
    """The whole demo, inside a transaction that lasts for one module. Each test's own is nested in it."""
    folder = tmp_path_factory.mktemp("files")
    with django_db_blocker.unblock(), override_settings(MEDIA_ROOT=folder), transaction.atomic():
        seed(timezone.now())
        yield folder
        transaction.set_rollback(True)


@pytest.fixture
def seeded(_seeded_once, db, settings):
    settings.MEDIA_ROOT = _seeded_once
    return {role: User.objects.get(username=f"demo-{role}") for role in Role.values}
