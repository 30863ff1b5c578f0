import os
import random
import secrets
import signal
from pathlib import Path
from urllib.parse import urlsplit

import hypothesis
import psycopg
import pytest
from django.conf import settings as site_settings
from django.core.cache import cache
from django.db import connection, transaction

from campaign.log import triggers
from tests import reuse
from tests.cast import Cast, PageClient
from tests.mocks import mock_discord, mock_mail
from tests.postgres import LOG_VARIABLE, PG_CTL, own_postgres
from tests.scene import set_scene
from tests.site import LOGS, Site

POSTGRES = os.environ.get("DATABASE_URL", "")

# A test gets a marker if it uses one of these fixtures.
MARKERS = {
    "process": {"shared_site", "empty_site", "postgres"},
    "db": {"db", "transactional_db", "empty_site"},
}
# Tests that can share one of these run one after another. See `tests/reuse.py`.
COSTLY = ("chromium", "server")

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests of servers spend much of their time waiting."""
    return os.cpu_count() + 1


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker("browser")
        for marker, fixtures in MARKERS.items():
            if fixtures.intersection(item.fixturenames):
                item.add_marker(marker)
    yield
    items.sort(key=lambda item: [name not in item.fixturenames for name in COSTLY])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    reuse.wanted_next = set(nextitem.fixturenames if nextitem else ())
    try:
        yield
    finally:
        reuse.close_unwanted()  # a test that was skipped has closed nothing


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A failure comes with the end of each server's log, and of PostgreSQL's."""
    report = yield
    if report.failed:
        shared = filter(None, [os.environ.get(LOG_VARIABLE)])
        for log in filter(Path.exists, {*LOGS, *map(Path, shared)}):
            report.sections.append((f"The log {log}", log.read_text(errors="replace")[-5000:]))
    if call.when == "teardown":
        LOGS.clear()
    return report


@pytest.fixture(autouse=True, scope="session")
def _servers_hear_ctrl_c():
    """A shell's background job ignores SIGINT, and so would every server that it starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _a_site_needs_the_marker(request, monkeypatch):
    if not request.node.get_closest_marker("process"):
        monkeypatch.setattr(Site, "__init__", lambda *_, **__: pytest.fail("Mark it `process`."))


@pytest.fixture(autouse=True)
def _empty_cache():
    cache.clear()


@pytest.fixture
def seeded(monkeypatch):
    """Fixes the server's dice and refs, which would otherwise steer a seeded game anywhere."""
    monkeypatch.setattr(secrets, "token_bytes", random.Random(0).randbytes)


@pytest.fixture
def client():
    return PageClient()


@pytest.fixture
def cast(db):
    return Cast.gather()


@pytest.fixture(scope="module")
def staged(django_db_setup, django_db_blocker):
    """A cast and its scene, built once. Each test's transaction lies inside this one."""
    with django_db_blocker.unblock(), transaction.atomic():
        cast = Cast.gather()
        yield cast, set_scene(cast)
        transaction.set_rollback(True)


@pytest.fixture
def committed(transactional_db):
    """For tests whose writes other threads or processes must see."""
    triggers.install()
    yield Cast.gather()
    triggers.remove()  # or the history would refuse to be flushed


def _postgres_url(name):
    return urlsplit(POSTGRES)._replace(path=f"/{name}").geturl()


def _site_on_the_tests_database(**variables):
    name = connection.settings_dict["NAME"]
    url = _postgres_url(name) if POSTGRES else f"sqlite:///{name}"
    return Site(site_settings.DATA, DATABASE_URL=url, **variables)


@pytest.fixture
def shared_site(committed):
    """Makes a site, not yet started, on the tests' own database."""
    return _site_on_the_tests_database


@pytest.fixture
def server(request, shared_site):
    """A running site that later tests use too. To stop or suspend one, use `own_server`."""
    site = reuse.kept_open(request, lambda: shared_site().serving())
    LOGS.append(Path(site.log))
    return site


@pytest.fixture
def own_server(shared_site):
    with shared_site().serving() as site:
        yield site


@pytest.fixture
def empty_site(tmp_path):
    """A new installation, on whichever database the tests are using."""
    if not POSTGRES:
        yield Site(tmp_path / "site")
        return
    name = f"farledge_{secrets.token_hex(4)}"
    with psycopg.connect(POSTGRES, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    yield Site(tmp_path / "site", DATABASE_URL=_postgres_url(name))
    with psycopg.connect(POSTGRES, autocommit=True) as admin:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def discord(settings):
    with mock_discord() as mock:
        settings.WEBHOOK_ORIGINS = [mock.origin]
        yield mock


@pytest.fixture
def mailbox(settings):
    with mock_mail() as mock:
        settings.SENDS_MAIL, settings.SITE_URL = True, "http://testserver"
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mock.port
        yield mock


def need(found, how_to_get_it):
    """Skip without it, except in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(how_to_get_it)


@pytest.fixture
def postgres():
    need(PG_CTL, "No PostgreSQL. Get it with: apt install postgresql")
    with own_postgres() as server:
        yield server
