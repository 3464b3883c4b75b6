import os
import socket
from pathlib import Path

import pytest

from tests.support.loopback import Server
from tests.support.talk import Talk

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    """Every test gets its own data folder, and none of the developer's keys, proxies or keyring."""
    for name in list(os.environ):
        if name.startswith(("TRAVEL_AGENT_", "OPENAI_", "TAVILY_", "AMAP_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("TRAVEL_AGENT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def stay_on_this_machine(monkeypatch):
    """A look-up of any outside host is stopped before it is made, and fails the test."""
    look_up, outside = socket.getaddrinfo, []

    def guarded(host, *arguments, **options):
        name = host.decode() if isinstance(host, bytes) else host
        if name not in (None, "localhost", "127.0.0.1", "::1"):
            outside.append(name)
            raise socket.gaierror(f"tests may not reach {name}")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    yield
    assert not outside


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the folder of recordings and scenarios is absent")
    return SHARED


@pytest.fixture
def serve():
    """`serve(respond)` starts a loopback server that lasts for the test."""
    servers = []

    def start(respond):
        servers.append(Server(respond))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def anyio_backend():
    """Lets `@pytest.mark.anyio` run an async test on asyncio."""
    return "asyncio"


@pytest.fixture
def start_talk(data_dir):
    """`start_talk(settings, keys, lang=, profile=)` opens the assistant on the test's data folder."""
    talks = []

    def start(*arguments, **options):
        talks.append(Talk(data_dir, *arguments, **options))
        return talks[-1]

    yield start
    for started in talks:
        started.close()


@pytest.fixture
def talk(start_talk):
    return start_talk()
