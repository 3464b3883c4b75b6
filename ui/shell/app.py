"""Starts the window and ends the process."""

import os
import signal
import sys
import threading
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from travel_agent.common.texts import Lang

from ..chat.view import ChatView, Clock
from ..engine import Engine
from ..theme import apply_theme
from ..translation import install_translators
from .controller import Controller, OpenStore
from .crash import CrashReporter
from .desktop_entry import APP_ID
from .instance import SingleInstance
from .menus import Menus
from .notifier import bring_forward
from .window import MainWindow


def read_clock() -> datetime:
    from travel_agent.trips.reminders import local_now  # Late, with the rest of the core.

    return local_now()


def build_window(
    engine: Engine, data_dir: Path, open_store: OpenStore, profile: str | None, lang: Lang, clock: Clock = read_clock
) -> Controller:
    """The core loads once the controller's window has been shown."""
    controller = Controller(MainWindow(ChatView(engine, lang, clock), data_dir), data_dir, open_store, profile)
    Menus(controller)
    return controller


def run_window(data_dir: Path, open_store: OpenStore, profile: str | None, lang: Lang) -> int:
    """With no `profile`, the one last used opens."""
    app = QApplication([APP_ID])
    app.setDesktopFileName(APP_ID)
    with suppress(OSError):  # The core says what is wrong with the folder, once there is a window to say it in.
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    instance = SingleInstance(data_dir)
    if not instance.claim():
        return 0
    install_translators(app, lang)
    apply_theme(app)
    engine = Engine()
    controller = build_window(engine, data_dir, open_store, profile, lang)
    window = controller.window
    reporter = CrashReporter(data_dir, window)
    engine.crashed.connect(reporter.report)
    sys.excepthook = lambda _kind, error, _trace: reporter.report(error)
    threading.excepthook = lambda failure: reporter.report(failure.exc_value or failure.exc_type())
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: engine.post(window.close))
    window.closed.connect(app.quit, Qt.ConnectionType.QueuedConnection)
    instance.knocked.connect(lambda: bring_forward(window))
    window.show()
    status = app.exec()
    instance.release()
    controller.close()
    if threading.active_count() > 1:
        os._exit(status)  # Python would wait for a worker that hangs on the network. Every write is committed by now.
    return status
