"""A process that uses the real window as a person would, and prints as JSON its stalls and its memory.

Arguments: the seconds to idle and to type, the id of a long conversation, two messages, then the app's own.
A number in place of the first message asks for that many turns in one chat, and nothing else.
"""

import json
import math
import os
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from travel_agent.ui.cli.main import main

if TYPE_CHECKING:  # The app must be the one to import its window, or the memory would not be a user's.
    from travel_agent.ui.shell.controller import Controller

Script = Iterator[Callable[[], object]]
_PATIENCE_SECONDS = 60


def resident_mib() -> float:
    if sys.platform == "win32":
        return math.nan
    if sys.platform == "linux":
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) / 1024


def peak_mib() -> float:
    if sys.platform == "win32":
        return math.nan
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 1024)


def pause(seconds: float) -> Callable[[], bool]:
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


class Session:
    """A timer asks for a tick every millisecond. A stall is the time between two ticks."""

    def __init__(self, app: "Controller", seconds: list[float], long_chat: int, messages: list[str]) -> None:
        idle_seconds, self._typing_seconds = seconds
        self.app, self.chat = app, app.window.chat
        self.stalls: dict[str, float] = {}
        self.memory: dict[str, float] = {}
        self._doing = ""
        self._beat = idle_seconds / 10
        self._scrolled_rows = 100 if idle_seconds else 1
        self._frames = 90 if idle_seconds else 3
        self._script = chain(self._use(idle_seconds, long_chat, messages), self._finish())
        self._awaited: Callable[[], object] = lambda: True
        self._last_tick = self._last_step = time.perf_counter()
        timer = QTimer(app, interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(self._tick)
        timer.start()

    def _tick(self) -> None:
        now = time.perf_counter()
        if self._doing:
            self.stalls[self._doing] = max(self.stalls.get(self._doing, 0), 1000 * (now - self._last_tick))
        self._last_tick = now
        try:
            assert now - self._last_step < _PATIENCE_SECONDS, f"stuck in {self._doing!r}"
            if self._awaited():
                self._last_step, self._awaited = now, next(self._script)
        except Exception:
            traceback.print_exc()  # The app would show a dialog, and wait.
            os._exit(1)

    def _use(self, idle_seconds: float, long_chat: int, messages: list[str]) -> Script:
        yield lambda: self.chat.composer.input.isVisible() and self.app.window.windowHandle().isExposed()
        self._doing = "loading"
        yield lambda: self.app.opened
        yield pause(idle_seconds)
        yield from self._weigh("idle")
        if messages[0].isdecimal():
            yield from self._talk_at_length(int(messages[0]))
            return
        self._doing = "answering"
        for text in messages:
            yield from self._ask(text)
        yield pause(idle_seconds)
        yield from self._weigh("chatting")
        self._doing = "opening"
        self.app.resume_chat(long_chat)
        yield lambda: len(self.chat.transcript.rows) > 1 and self.chat.presenter.settled
        yield pause(self._beat)
        yield from self._scroll_back()
        yield from self._use_trip()

    def _finish(self) -> Script:
        print(json.dumps({"stalls": self.stalls, "memory": self.memory}), flush=True)
        self.app.window.close()
        yield lambda: False

    def _weigh(self, name: str) -> Script:
        self._doing = ""  # The time that weighing takes is no stall of the app's.
        self.memory[name] = resident_mib()
        yield lambda: True

    def _ask(self, text: str) -> Script:
        def last_answer() -> object:
            rows = self.chat.transcript.rows
            return getattr(rows[-1], "answer", None) if rows else None

        before = last_answer()
        for piece in text if self._typing_seconds else [text]:
            self.chat.composer.input.insertPlainText(piece)
            if self._typing_seconds:
                yield pause(self._typing_seconds / len(text))
        self.chat.composer.send_button.click()
        yield lambda: last_answer() not in (None, before)
        assert not last_answer().failed, last_answer().notices

    def _use_trip(self) -> Script:
        self._doing = ""
        self.app.new_chat()
        yield lambda: self.app.opened and self.chat.presenter.settled
        self._doing = "trip"
        yield from self._ask("Plan 30 days in Tokyo, Kyoto, Osaka, Seoul, Beijing and Shanghai")
        pane = self.app.pages.trip_pane
        yield lambda: pane.store.trip and len(pane.store.trip.days) == 30
        yield pause(self._beat * 3)
        days, view = pane.days_page.days, pane.days_page.map
        self._doing = "scroll"
        for step in range(self._frames):
            days.verticalScrollBar().setValue(step * days.verticalScrollBar().maximum() // self._frames)
            yield pause(0.016)
        days.verticalScrollBar().setValue(0)
        first = next(row for row in days.rows if row.stop)
        for self._doing, widget, start in (
            ("pan", view, QPoint(30, 60)),
            ("drag", days.viewport(), days.visualRect(days.index_of(first)).center()),
        ):
            QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
            for step in range(self._frames):
                QTest.mouseMove(widget, end := start + QPoint(step, 20 + step * 300 // self._frames))
                yield pause(0.016)
            QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=end)
            yield pause(self._beat * 2)
        self._doing = "pdf"
        pane.files.export_to(path := self.app.data_dir / "trip.pdf")
        yield path.exists
        self._doing = ""
        self.memory["peak"] = peak_mib()

    def _talk_at_length(self, turns: int) -> Script:
        texts = ("What should I see in London tomorrow?", "Anything else?", "How much is the first one?", "And Paris?")
        for turn in range(1, turns + 1):
            yield from self._ask(texts[turn % len(texts)])
            if turn in (turns // 10, turns):
                yield pause(0.5)
                self.memory[f"turn {turn}"] = resident_mib()

    def _scroll_back(self) -> Script:
        transcript, memory = self.chat.transcript, resident_mib()
        yield lambda: True
        self._doing = "scrolling"
        first = len(transcript.rows)
        while len(transcript.rows) < first + self._scrolled_rows:
            transcript.verticalScrollBar().setValue(0)
            yield pause(self._beat / 3)
        self.memory["answer"] = (resident_mib() - memory) / ((len(transcript.rows) - first) / 2)


def watch(_app: QApplication, run=QApplication.exec) -> int:
    from travel_agent.ui.shell.controller import Controller

    [window] = (widget for widget in QApplication.topLevelWidgets() if widget.isVisible())
    window.session = Session(
        window.findChild(Controller), [*map(float, sys.argv[1:3])], int(sys.argv[3]), sys.argv[4:6]
    )
    return run()


if __name__ == "__main__":
    QApplication.exec = watch
    sys.exit(main(sys.argv[6:]))
