import gc
import os
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

import assistant  # noqa: F401  It turns telemetry off before any library loads.
from assistant.settings import load_settings
from tests.support.minio import bucket, minio, store  # noqa: F401
from tests.support.postgres import running_server, scratch_database

hypothesis_settings.register_profile(
    "quipu", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("quipu")

NOON = datetime(2026, 3, 18, 12, tzinfo=UTC)  # A Wednesday.


def pytest_collection_finish():
    """As the app does. Searching all these modules for garbage stops every thread, long enough to tear live sound."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _own_surroundings(tmp_path, monkeypatch):
    """No test reads the developer's settings, data or cloud keys."""
    for name in list(os.environ):
        kept = name.startswith("QUIPU_TEST_") or name == "QUIPU_VOSK_MODEL"
        if name.startswith(("QUIPU_", "AWS_", "OPENAI_")) and not kept:
            monkeypatch.delenv(name)
    monkeypatch.setenv("QUIPU_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("QUIPU_TIME_ZONE", "UTC")
    monkeypatch.setenv("QUIPU_LOCALE", "en_US")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)


@pytest.fixture(scope="session")
def postgres_server():
    with running_server() as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server):
    with scratch_database(postgres_server) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def engine(request, monkeypatch):
    """Runs a test on each engine. Settings, `quipu` and child processes all follow it."""
    if request.param == "postgres":
        monkeypatch.setenv("QUIPU_DATABASE_URL", request.getfixturevalue("postgres_url"))
    return request.param


@pytest.fixture
def settings(request):
    if "engine" in request.fixturenames:
        request.getfixturevalue("engine")
    return load_settings()


class Clock:
    """Stands still until a test moves it."""

    def __init__(self):
        self.now = NOON

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def embedder():
    from assistant.providers.minilm import MiniLM

    return MiniLM()


@pytest.fixture
def quipu(settings, embedder, clock):
    """A real assistant on an empty database: SQLite, unless the test also asks for `engine`."""
    from assistant.conversation.assistant import Assistant

    with Assistant(settings, embedder=embedder, clock=clock) as opened:
        yield opened
