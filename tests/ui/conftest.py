import os
import threading
from functools import partial

import pytest
from travel_agent.ui import file_dialog
from travel_agent.ui.engine import Engine
from travel_agent.ui.theme import apply_theme
from travel_agent.ui.translation import install_translators


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        thread.join(2)
    assert [thread.name for thread in set(threading.enumerate()) - before] == []


@pytest.fixture(autouse=True)
def documents_folder(tmp_path, monkeypatch):
    """So that no file dialog lists the developer's own files."""
    monkeypatch.setattr(file_dialog, "_documents_folder", lambda: tmp_path)


@pytest.fixture
def themed_app(qapp):
    """The application as the window sets it up: light, and in English again after the test."""
    apply_theme(qapp, dark=False)
    install_translators(qapp, "en")
    yield qapp
    install_translators(qapp, "en")


@pytest.fixture
def engine(no_leaked_threads, themed_app):
    """A running engine. An exception that reaches `crashed` fails the test, unless it is taken out of `crashes`."""
    running = Engine()
    running.crashes = []
    running.crashed.connect(running.crashes.append)
    yield running
    running.close()
    if running.crashes:
        raise running.crashes[0]


@pytest.fixture(autouse=True)
def patience(qtbot, monkeypatch):
    """A wait ends as soon as its condition holds, so a long limit costs nothing and survives a busy machine."""
    monkeypatch.setattr(
        qtbot, "waitUntil", partial(qtbot.waitUntil, timeout=int(os.environ.get("PATIENCE_MS", 60_000)))
    )
