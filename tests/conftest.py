import tempfile
import time

import pytest

from napsac.text.secrets import TOKEN_VARIABLES
from tests.world import World


@pytest.fixture(autouse=True)
def no_real_notion(monkeypatch):
    """A developer's own token and root must never reach a test."""
    for name in (*TOKEN_VARIABLES, "NAPSAC_ROOT", "NAPSAC_SANDBOX", "NAPSAC_CACHE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("NOTION_BASE_URL", "http://127.0.0.1:9")


@pytest.fixture(autouse=True, scope="session")
def own_locks(tmp_path_factory):
    """Every sandbox in memory has the same root, so test processes would wait for each other."""
    tempfile.tempdir = str(tmp_path_factory.mktemp("locks"))


@pytest.fixture
def blank():
    """A root page with nothing on it."""
    return World()


@pytest.fixture
def world(blank):
    """An initialised memory."""
    blank.memory.init()
    blank.wire.requests.clear()
    return blank


@pytest.fixture(autouse=True)
def time_zone(monkeypatch):
    """UTC, whatever this machine's is. Call it to choose another."""

    def choose(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    choose("UTC")
    return choose
