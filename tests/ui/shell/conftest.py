import os
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from PySide6.QtCore import QSize, Qt
from travel_agent.ui import screen
from travel_agent.ui.chat.answer import AnswerView
from travel_agent.ui.engine import Engine
from travel_agent.ui.shell import controller
from travel_agent.ui.shell.app import build_window
from travel_agent.ui.translation import install_translators

from tests.ui.looking import shown_text
from travel_agent.settings.store import SettingsStore

PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 60_000))


class User:
    """Someone at the real window, with the real core behind it."""

    def __init__(self, qtbot, data_dir, lang, crashes):
        self.qtbot = qtbot
        self.now = datetime(2026, 5, 8, 9, tzinfo=ZoneInfo("Asia/Shanghai"))  # A Friday.
        self.crashes = crashes
        engine = Engine()
        engine.crashed.connect(crashes.append)
        store = SettingsStore(data_dir, offline=True)
        self.app = build_window(engine, data_dir, lambda: store, None, lang, lambda: self.now)
        self.window, self.chat, self.sidebar = self.app.window, self.app.window.chat, self.app.window.sidebar
        self.window.show()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def sees(self, text):
        self.wait(lambda: text in shown_text(self.window))

    def type(self, text):
        self.chat.composer.input.insertPlainText(text)
        self.qtbot.keyClick(self.chat.composer.input, Qt.Key.Key_Return)

    def answers(self):
        return [row for row in self.chat.transcript.rows if isinstance(row, AnswerView) and row.answer]

    def answer_to(self, act):
        before = self.answers()
        act()
        self.wait(lambda: len(self.answers()) > len(before))
        return next(row for row in self.answers() if row not in before)

    def ask(self, text):
        return self.answer_to(lambda: self.type(text))

    def titles(self):
        listed = self.sidebar.conversations
        return [listed.item(row).text() for row in range(listed.count())]

    def resume(self, row):
        listed = self.sidebar.conversations
        self.wait(lambda: listed.count() > row)
        middle = listed.visualItemRect(listed.item(row)).center()
        self.qtbot.mouseClick(listed.viewport(), Qt.MouseButton.LeftButton, pos=middle)

    def choose(self, text):
        menus = (each.menu() for each in self.window.menuBar().actions())
        next(action for menu in menus for action in menu.actions() if action.text() == text).trigger()

    def stored(self, read):
        self.wait(lambda: self.app.opened)
        with self.qtbot.waitCallback(timeout=PATIENCE_MS) as done:
            self.app.engine.call(lambda: read(self.app.opened.assistant.memory), done)
        return done.args[0]

    def quit(self):
        self.window.close()
        self.app.close()


@pytest.fixture
def notifications(monkeypatch):
    """Kept off the developer's desktop."""
    shown = []
    monkeypatch.setattr(controller, "notify", lambda _window, _title, text: shown.append(text))
    return shown


@pytest.fixture
def start(qtbot, themed_app, data_dir, notifications, monkeypatch):
    """`start(lang)` opens the window on the test's data folder, and does not wait for the core."""
    users, crashes = [], []
    monkeypatch.setattr(controller, "POLL_MS", 50)
    monkeypatch.setattr(screen, "_screen_size", lambda _: QSize(1280, 720))
    data_dir.mkdir()

    def open_window(lang="en"):
        install_translators(themed_app, lang)
        users.append(User(qtbot, data_dir, lang, crashes))
        users[-1].window.sidebar_toggle.setChecked(True)
        users[-1].window.panel_toggle.setChecked(True)
        return users[-1]

    yield open_window
    for user in users:
        user.quit()
        user.window.deleteLater()
    if crashes:
        raise crashes[0]
